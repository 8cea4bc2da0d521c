# install builds a package's programs, wherever it is run, and a manifest's rule can run one.
release glyph 1.0 ''
put tool/dune-project '(lang dune 3.0)' '(package (name tool))'
put tool/dune '(executable (name main) (public_name carve) (libraries glyph))' '(install (section share) (files note.txt))'
put tool/main.ml 'let () = print_endline Glyph.about'
put tool/note.txt note
publish tool tool 1.0 'depends: "glyph"'
pannier install tool --prefix prefix
find prefix -type f | sort
prefix/bin/carve
refused 'no program' 'pannier add glyph' -- pannier install glyph --prefix prefix

put project/pannier.toml '[dependencies]' 'tool = "*"' '[rule.carved]' 'command = ["carve"]' 'stdout = "carved.txt"'
cd project
pannier build
cat _pannier/dev/_build/carved.txt
