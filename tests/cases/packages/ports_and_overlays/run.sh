# A package that dune does not build takes its own dune files, else a port, else its folder's modules, else an overlay.
put plain/Makefile 'all:'
put plain/count.ml 'external value : unit -> int = "count_value"' 'let about = "plain " ^ string_of_int (value ())'
put plain/stubs.c '#include <caml/mlvalues.h>' 'value count_value(value unit) { return Val_int(3); }'
publish plain count 1.0 'build: [make]'
put project/pannier.toml '[dependencies]' 'count = "*"' '[executable.app]' 'libraries = ["count"]'
put project/app/main.ml 'let () = print_endline Count.about'
(cd project && pannier run)

publish plain count 1.1 'build: [make]'
release tally 1.0 ''
release count 1.1+dune tally 'depends: ["tally"]'
(cd project && pannier update && pannier run && pannier tree)

put plain/dune-project '(lang dune 3.0)' '(package (name count))'
put plain/dune '(library (public_name count))'
put plain/count.ml.in 'let about = "own dune files, %{version}%"'
publish plain count 1.2 'build: [make]' 'substs: "count.ml"'
release count 1.2+dune ''
(cd project && pannier update && pannier run)

put odd/Makefile 'all:'
put odd/count.text 'let about = "laid over"'
publish odd count 1.3 'build: [make]'
cd project
pannier update
refused 'count 1.3' 'overlay = "ports/count"' -- pannier build
sed -i 's|^count = .*|count = { version = "*", overlay = "ports/count" }|' pannier.toml
put ports/count/dune '(library (public_name count))' '(rule (copy count.text count.ml))'
put ports/count/dune-project '(lang dune 3.0)' '(package (name count))'
pannier run --locked
put ports/count/count.text 'let about = "edited"'
pannier run --locked
