export PANNIER_CACHE_DIR=$PWD/.cache
put dune-project '(lang dune 3.0)'
put dune '(env (_ (binaries tools/one.exe (tools/two.exe as echo))))'
put tools/dune '(executables (names one two))'
put tools/one.ml 'let () = print_string "let n = 1"'
put tools/two.ml 'let () = print_string "let n = 2"'
put bin/dune '(executable (name main))' \
  '(rule (with-stdout-to a.ml (run one)))' '(rule (with-stdout-to b.ml (run %{bin:echo})))'
put bin/main.ml 'let () = Printf.printf "%d %d\n" A.n B.n'
pannier run

# A generator's units are explained too.
put tools/one.ml 'let () = print_string "let n = 3"'
step edited
