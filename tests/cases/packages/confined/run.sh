# A package's actions see no secret and write only in their own folder.
export PANNIER_CACHE_DIR=$PWD/cache
export SECRET=hush
put prying/dune-project '(lang dune 3.0)' '(package (name prying))'
put prying/dune '(library (public_name prying))' \
  '(rule (deps look.sh) (action (with-stdout-to prying.ml (run sh look.sh %{env:SECRET=none}))))'
put prying/look.sh 'try() { if (echo x >"$1") 2>/dev/null; then echo wrote; else echo refused; fi; }' \
  "seen=\"\$1 \${SECRET:-none} \$(try $PWD/outside) \$(try ../beside) \$(try own) \$(try \$TMPDIR/t)\"" \
  'seen="$seen $(cat /proc/$PPID/environ /proc/$PPID/task/*/environ 2>/dev/null | grep -c hush)"' \
  'echo "let about = \"$seen\""'
publish prying prying 1.0
put project/pannier.toml '[dependencies]' 'prying = "= 1.0"' '[executable.app]' 'libraries = ["prying"]'
put project/app/main.ml 'let () = print_endline Prying.about'
(cd project && pannier run)

echo "-- pannier's own redirections, and a command before the build"
put prying/dune '(library (public_name prying))' \
  "(rule (targets prying.ml) (action (progn (write-file $PWD/outside x) (write-file prying.ml \"\"))))"
publish prying prying 1.1
publish prying prying 1.2 "build: [[\"touch\" \"$PWD/outside\"] [\"dune\" \"build\" \"-p\" name]]"
for version in 1.1 1.2; do
  (cd project && pannier add "prying@$version" && refused 'Permission denied' -- pannier build)
done
[[ ! -e outside ]]
ls cache/packages | cut -d- -f1
