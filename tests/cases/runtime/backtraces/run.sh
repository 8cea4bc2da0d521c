put trace.ml \
  'let[@inline never] get a = a.(3) + 1' \
  'let[@inline never] guarded a = try get a + 1 with Not_found -> 0' \
  'let[@inline never] fail n = if n > 0 then raise (Failure "no") else n' \
  'let () = try print_int (guarded [| 1 |]) with _ -> Printexc.print_backtrace stdout' \
  'let () = print_int (List.length [ fail 1 ])'
pannier build trace.ml
OCAMLRUNPARAM=b _pannier/dev/trace 2>&1 || echo "exit $?"
_pannier/dev/trace 2>&1 || echo "exit $?"
