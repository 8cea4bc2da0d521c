# A repository may be in git or on a server, and its copy serves when the server does not.
export PANNIER_CACHE_DIR=$PWD/cache
folder=$PANNIER_OPAM_REPOSITORY
release glyph 1.0 ''
commit "$folder"
put project/pannier.toml '[dependencies]' 'glyph = "*"' '[executable.app]' 'libraries = ["glyph"]'
put project/app/main.ml 'let () = print_endline Glyph.about'
(cd project && PANNIER_OPAM_REPOSITORY=git+file://$folder pannier run)

echo "-- over HTTP, with a weak checksum and an archive that only the mirror has"
release glyph 1.1 ''
serve -m http.server --bind 127.0.0.1 --directory "$folder" 0
sum=$(md5sum "$folder/archives/glyph-1.1.tbz" | cut -d' ' -f1)
install -D "$folder/archives/glyph-1.1.tbz" "$folder/cache/md5/${sum:0:2}/$sum"
# shellcheck disable=SC2154 # `serve` sets the address.
sed -i "s|^url .*|url { src: \"$address/gone.tbz\" checksum: \"md5=$sum\" }|" "$folder/packages/glyph/glyph.1.1/opam"
echo 'archive-mirrors: "cache"' >>"$folder/repo"
tar -czf "$folder/index.tar.gz" -C "$folder" repo packages
export PANNIER_OPAM_REPOSITORY=$address
cd project
refused offline -- pannier update --offline
pannier update
grep -c 'sha256=' pannier.lock
pannier run --offline
# shellcheck disable=SC2154 # `serve` sets the server.
kill $server
rm pannier.lock
refused offline gone.tbz -- pannier run --offline
