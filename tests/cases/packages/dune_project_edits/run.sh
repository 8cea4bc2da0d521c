# add and remove edit a dune project's own files, and nothing is solved while the workspace has all that it uses.
put project/dune-project '(lang dune 3.0)' '(package' ' (name press) ; the one' ' (depends' '  ocaml' '  absent))'
put project/dune '(executable (name main) (libraries (select mode.ml from (absent -> with.ml) (-> without.ml))))'
put project/main.ml 'let () = print_endline Mode.about'
put project/with.ml 'let about = "with"'
put project/without.ml 'let about = "without"'
put project/broken.opam 'depends: ['
cd project
pannier run
[[ ! -e pannier.lock ]]
refused 'broken.opam", line 1' -- pannier fetch
rm broken.opam

release glyph 1.0 ''
release glyph 2.0 ''
release probe 0.1 ''
pannier remove absent
pannier add 'glyph<3' && pannier add --test probe
cat dune-project

echo "-- an opam file, with the versions of its lock"
put ../other/dune-project '(lang dune 3.0)'
put ../other/mill.opam 'opam-version: "2.0"' 'depends: [' '  "glyph"' ']'
put ../other/mill.opam.locked 'depends: ["glyph" {= "1.0"}]'
put ../other/dune '(executable (name main) (modules main) (libraries glyph))' '(test (name probing) (modules probing) (libraries probe))'
put ../other/main.ml 'let () = print_endline Glyph.about'
put ../other/probing.ml ''
cd ../other
refused pannier.lock -- pannier run --locked main
pannier run main
refused 'pannier add probe' -- pannier build
pannier add --test probe
cat mill.opam
pannier build

echo "-- dune's own lock, and a repository of the workspace's"
mv ../repository ../private
rm -r pannier.lock mill.opam.locked
put dune-workspace '(lang dune 3.15)' "(repository (name mine) (url \"file://$PWD/../private\"))" '(lock_dir (repositories mine))'
put dune.lock/glyph.pkg '(version 1.0)'
pannier tree
