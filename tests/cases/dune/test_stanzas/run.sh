put dune-project '(lang dune 3.10)'
for folder in a b; do
  put $folder/dune '(test (name t))'
  put $folder/t.ml 'let () = print_endline "printed"'
done
put a/t.expected printed
put b/t.expected other
put c/dune '(env (_ (env-vars (WORD hi))))' '(test (name env) (enabled_if (= %{env:WORD=no} hi)) (action (run %{test})))'
put c/env.ml 'let () = assert (Sys.getenv "WORD" = "hi")'
put d/dune '(test (name off) (build_if false))'
put d/off.ml 'nonsense'
put e/dune '(test (name own) (action (run false)))'
put e/own.ml ''
put f/dune '(library (name f) (enabled_if %{lib-available:f}))'
put g/dune '(rule (mode promote) (action (write-file d.txt "d")))' '(test (name promoted) (deps d.txt))' \
  '(copy_files (files from/*.ml) (only_sources))'
put g/d.txt d
put g/from/promoted.ml 'let () = assert (Sys.file_exists "d.txt")'
pannier test --message-format json >events || true
sed -n '/"event":"test"/s/.*"name":"\([^"]*\)".*"verdict":"\([^"]*\)".*/\1 \2/p' events | sed 's/cached/passed/' | sort
