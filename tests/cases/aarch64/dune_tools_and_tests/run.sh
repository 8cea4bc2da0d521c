put dune-project '(lang dune 3.0)' '(package (name demo))' '(cram enable)'
put lib/dune '(library (name machine) (foreign_stubs (language c) (names stubs)))'
put lib/stubs.c '#include <caml/alloc.h>' '#ifdef __aarch64__' '#define NAME "aarch64"' '#else' '#define NAME "host"' '#endif' \
  'value machine(value unit) { return caml_copy_string(NAME); }'
put lib/machine.ml 'external name : unit -> string = "machine"'
put gen/dune '(executable (name gen) (public_name gen) (libraries machine))'
put gen/gen.ml 'let () = Printf.printf "let %s = %S\n" Sys.argv.(1) (Machine.name ())'
put app/dune '(executable (name main) (libraries machine))' \
  '(rule (with-stdout-to made.ml (progn' \
  '  (run ../gen/gen.exe by_path) (run gen by_name) (system "%{exe:../gen/gen.exe} by_shell")' \
  '  (echo "let described = \"%{architecture} %{ocaml-config:c_compiler}\""))))' \
  '(rule (copy main.exe shipped))'
put app/main.ml 'let () = Made.(Printf.printf "%s %s %s, %s, %s\n" by_path by_name by_shell described (Machine.name ()))'
put test/dune '(test (name t) (libraries machine))' '(cram (deps %{bin:gen}))'
put test/t.ml 'let () = print_endline (Machine.name ())'
put test/t.expected aarch64
put test/session.t '  $ gen x' '  let x = "host"'

pannier run app/main.exe
pannier test
pannier build app/shipped
$PANNIER_RUNNER "_pannier/$PANNIER_TARGET/dev/_build/app/shipped"
pannier install --prefix out
$PANNIER_RUNNER out/bin/gen installed
