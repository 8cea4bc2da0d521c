# A package from git comes with its submodules, and gets the watermarks of `dune subst`.
export PANNIER_CACHE_DIR=$PWD/cache
# link FOLDER PATH OTHER: make OTHER's present commit a submodule of FOLDER.
link() {
  git -C "$1" -c protocol.file.allow=always submodule --quiet add "../$3" "$2"
  commit "$1"
}
put deep/deep.ml 'let about = "deep"'
put inner/inner.ml 'let about = "inner " ^ Deep.about'
put ink/dune-project '(lang dune 3.0)' '(name inkwell)'
put ink/ink.opam 'opam-version: "2.0"' 'authors: ["One" "Two"]' 'build: [["dune" "subst"] {dev} ["dune" "build" "-p" name]]'
put ink/dune '(include_subdirs unqualified)' '(library (public_name ink))'
put ink/ink.ml 'let about = Inner.about ^ ", %%NAME%% %%VERSION%% %%VERSION_NUM%% by %%PKG_AUTHORS%% %%OTHER%%"' \
  'let commit = "%%VCS_COMMIT_ID%%"'
for folder in deep inner ink; do commit $folder; done
link inner below deep
link ink vendor/inner inner
tag() { git -C ink -c user.name=a -c user.email=a@example.org tag -am release "$1"; }
tag v1.2
put inner/inner.ml 'let about = "a later commit, which is not linked"'
commit inner

put project/pannier.toml '[executable.app]' 'libraries = ["ink"]'
put project/app/main.ml 'let () = print_endline Ink.about; prerr_endline Ink.commit'
cd project
pannier add ink --git ../ink
pannier run 2>errors
grep -c "$(git -C ../ink rev-parse HEAD)" errors

echo "-- the lock gives the same files from an empty cache, whatever is tagged since"
(cd .. && sleep 1 && tag v1.3 && release glyph 1.0 '')
rm -r ../cache/{downloads,packages}
pannier run --locked
pannier add glyph && pannier run

echo "-- a submodule that is gone"
rm -rf ../cache/{downloads,packages} ../deep
refused 'submodule vendor/inner/below' -- pannier fetch
