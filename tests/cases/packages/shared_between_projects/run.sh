# A second project compiles no package, only what is reached is compiled, and an idle build looks at no package.
export PANNIER_CACHE_DIR=$PWD/cache
put glyph/dune-project '(lang dune 3.0)' '(package (name glyph))'
put glyph/dune '(library (public_name glyph) (foreign_stubs (language c) (names size) (flags (:include flags))))' \
  '(rule (with-stdout-to flags (system "echo \"(-I$(ocamlc -where))\"")))' \
  '(rule (progn (echo "noise\n") (write-file made.ml "let name = \"glyph %{version:glyph} %{profile}\"")))'
put glyph/glyph.ml 'external size : unit -> int = "size"' 'let about = Made.name ^ " " ^ string_of_int (size ())'
put glyph/size.c '#include <caml/mlvalues.h>' 'value size(value unit) { return Val_int(12); }'
put glyph/extra/dune '(library (name extra) (public_name glyph.extra))'
put glyph/extra/extra.ml 'let broken : int = ""'
publish glyph glyph 1.0
put first/pannier.toml '[dependencies]' 'glyph = "*"' '[executable.app]' 'libraries = ["glyph"]'
put first/app/main.ml 'let () = print_endline Glyph.about'
(cd first && pannier run)

put second/dune-project '(lang dune 3.0)' '(package (name second) (depends glyph))'
put second/dune '(executable (name main) (libraries glyph))'
put second/main.ml 'let () = print_string (Glyph.about ^ "!\n")'
cd second
pannier fetch
pannier build --explain 2>&1 | grep -v '^Rule\|^Archive\|^Link' | cut -d: -f1
mv ../cache/packages ../away
pannier build --explain
[[ ! -e ../cache/packages ]]
