# A backtrace has the same frames in both profiles, also for code that is inlined from another unit.
put pannier.toml '[library.lib]' '[executable.app]' 'libraries = ["lib"]'
put lib/low.ml 'let[@inline] check n = if n > 0 then failwith "big" else n'
put lib/high.ml 'let[@inline] twice n = 2 * Low.check n'
put app/main.ml \
  'let[@inline] near n = 1 + Lib.High.twice n' \
  'let[@inline never] far n =' \
  '  let local m = 1 + near m in' \
  '  1 + local n' \
  'let rec names slot =' \
  '  print_endline (Option.get (Printexc.Slot.name (Printexc.convert_raw_backtrace_slot slot)));' \
  '  Option.iter names (Printexc.get_raw_backtrace_next_slot slot)' \
  'let () = try print_int (far (Sys.opaque_identity 1)) with Failure _ ->' \
  '  Printexc.print_backtrace stdout;' \
  '  names (Printexc.get_raw_backtrace_slot (Printexc.get_raw_backtrace ()) 0)'
show() { OCAMLRUNPARAM=b pannier run "$@" | sed 's/"[^"]*stdlib.ml"\( (inlined)\), .*/"stdlib.ml"\1/'; }
show
show --release

# Moving a function moves its frames, and recompiles no unit that has a copy of it.
put lib/low.ml '(* A comment. *)' 'let[@inline] check n = if n > 0 then failwith "big" else n'
pannier build --release --explain | sed '/^lib.low.ml/d'
show --release | grep Low.check
