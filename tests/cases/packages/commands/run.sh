# add, remove, tree and vendor keep the manifest as it was written, and a failure changes nothing.
export PANNIER_CACHE_DIR=$PWD/cache
release glyph 1.0 ''
release glyph 2.0 ''
release page 0.5 glyph 'depends: ["ocaml" "glyph" {< "2"}]'
release probe 0.1 ''
put project/pannier.toml '# The press.' '[dependencies] # few' '' '[executable.app]' 'libraries = ["page"]' '[test.probing]' 'libraries = ["probe"]'
put project/app/main.ml 'let () = print_endline Page.about'
put project/probing/main.ml 'let () = ignore Probe.about'
cd project
refused 'pannier add page' -- pannier build
pannier add page 'glyph>=0.9'
pannier add --test probe
cp pannier.toml before.toml && cp pannier.lock before.lock
refused 'page 0.5 needs glyph < 2' -- pannier add glyph@2.0
refused 'Did you mean glyph?' -- pannier add glpyh
refused pannier.lock -- pannier remove probe --locked
cmp pannier.toml before.toml && cmp pannier.lock before.lock
cat pannier.toml
pannier tree
pannier tree --why glyph

echo "-- only tests need the test's package"
mv ../repository/archives/probe-0.1.tbz ..
pannier run
refused probe-0.1.tbz -- pannier test
mv ../probe-0.1.tbz ../repository/archives

echo "-- vendored"
pannier vendor
rm -r ../repository ../cache/{packages,downloads} _pannier
pannier remove probe
pannier vendor
find pannier.vendor -type f | wc -l
pannier run --locked --offline
