# A program that a rule runs finds the compiler's configuration, and through it the headers.
put dune-project '(lang dune 1.10)'
put dune '(executable (name probe) (libraries str (select chosen.ml from (broken -> a.ml.in) (-> b.ml.in))))' \
  '(rule (mode (promote-into out)) (targets found) (action (with-stdout-to found (run ./probe.exe))))'
put broken/dune '(library (name broken) (libraries absent))'
put a.ml.in 'let it = "with"'
put b.ml.in 'let it = "without"'
put probe.ml 'let text = In_channel.(with_open_bin (Sys.getenv "INSIDE_DUNE" ^ "/.dune/configurator.v2") input_all)' \
  'let _ = Str.search_forward (Str.regexp "16:standard_library\\([0-9]+\\):") text 0' \
  'let folder = String.sub text (Str.match_end ()) (int_of_string (Str.matched_group 1 text))' \
  'let () = Printf.printf "%s %b\n" Chosen.it (Sys.file_exists (folder ^ "/caml/mlvalues.h"))'
pannier build found
cat out/found
