# A git dependency stays at its commit until it is updated, and a .pack may be downloaded under its hash.
release glyph 1.0 ''
put fork/dune-project '(lang dune 3.0)' '(package (name ink) (depends glyph (ink-base (= :version))))' '(package (name ink-base))'
put fork/dune '(library (public_name ink) (modules ink) (libraries glyph ink-base))' '(library (name base) (public_name ink-base) (modules base))'
put fork/ink.ml 'let about = Base.about ^ " " ^ Glyph.about'
put fork/base.ml 'let about = "first"'
commit fork
put project/pannier.toml '[executable.app]' 'libraries = ["ink"]'
put project/app/main.ml 'let () = print_endline Ink.about'
(cd project && pannier add ink --git ../fork --rev main && pannier run)
put fork/base.ml 'let about = "second"'
commit fork
(cd project && pannier add glyph && pannier run && pannier update ink && pannier run)
(cd project && refused 'no branch, tag or commit gone' -- pannier add ink --git ../fork --rev gone)
(cd project && refused 'not the address' -- pannier add ink --git='--upload-pack=touch oops')

echo "-- a .pack of a dune library that needs a package"
put maker/dune-project '(lang dune 3.0)' '(package (name shapes) (depends glyph))'
put maker/dune '(library (public_name shapes) (libraries glyph))'
put maker/shapes.ml 'let about = "shapes " ^ Glyph.about'
(cd maker && pannier fetch && pannier pack shapes -o ../shapes.pack)
tar -tf shapes.pack | grep '^sources'
put user/pannier.toml '[dependencies]' "shapes = { url = \"file://$PWD/shapes.pack\", blake3 = \"$(printf '%064d' 0)\" }" \
  '[executable.app]' 'libraries = ["shapes"]'
put user/app/main.ml 'let () = print_endline Shapes.about'
cd user
hash=$(pannier build 2>&1 | grep -o 'is blake3=[0-9a-f]*' | cut -d= -f2 || true)
sed -i "s/0\{64\}/$hash/" pannier.toml
pannier run
