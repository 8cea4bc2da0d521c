# Lists and archives come through the proxy that the environment names. Nothing listens at their own address.
export PANNIER_CACHE_DIR=$PWD/cache SSL_CERT_FILE=$PWD/trusted.pem
unset {HTTP,HTTPS,ALL,NO}_PROXY {http,https,all,no}_proxy SSL_CERT_DIR
folder=$PANNIER_OPAM_REPOSITORY
serve -m http.server --bind 127.0.0.1 --directory "$folder" 0
# shellcheck disable=SC2154 # `serve` sets the address.
direct=$address hidden=127.0.0.2:${address##*:}
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out trusted.pem -subj /CN=test \
  -addext subjectAltName=IP:127.0.0.2 -addext basicConstraints=critical,CA:FALSE 2>/dev/null
cat trusted.pem >>key.pem
serve proxy.py "$folder" "$PWD/key.pem" "$PWD/asked"
proxy=http://me:hush@${address#http://}
release glyph 1.0 ''
sed -i "s|file://$folder|https://$hidden|" "$folder/packages/glyph/glyph.1.0/opam"
tar -czf "$folder/index.tar.gz" -C "$folder" repo packages
put project/pannier.toml '[dependencies]' 'glyph = "*"' '[executable.app]' 'libraries = ["glyph"]'
put project/app/main.ml 'let () = print_endline Glyph.about'
cd project
export PANNIER_OPAM_REPOSITORY=http://$hidden

for variable in HTTPS_PROXY http_proxy ALL_PROXY; do
  rm -rf ../cache/{downloads,packages,repositories} pannier.lock ../asked
  env "$variable=$proxy" pannier fetch
  echo "$variable: $(sed "s/$hidden/HOST/" ../asked | xargs)"
done
pannier run --offline

echo "-- a certificate that is not trusted, and a wrong password, which no message shows"
rm -r ../cache/downloads
HTTPS_PROXY=$proxy SSL_CERT_FILE=/dev/null refused certificate -- pannier fetch
HTTPS_PROXY=${proxy/hush/guess} refused 407 -- pannier fetch
{ HTTPS_PROXY=${proxy/hush/guess} pannier fetch 2>&1 || true; } | grep -c guess || true

echo "-- a host that is excepted"
rm ../asked
sed -i "s|https://$hidden|$direct|" pannier.lock
HTTP_PROXY=$proxy NO_PROXY=127.0.0.1 pannier fetch
[[ ! -e ../asked ]] && ls ../cache/downloads | wc -l
