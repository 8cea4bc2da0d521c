# A package's commands and rules cannot connect, even to a server that the workspace's own rules reach.
export PANNIER_CACHE_DIR=$PWD/cache
serve -m http.server --bind 127.0.0.1 0
# shellcheck disable=SC2154 # `serve` sets the address.
put call.sh "case \$( (: <>/dev/tcp/127.0.0.1/${address##*:}) 2>&1) in" \
  "'') echo connected ;; *'Permission denied'*) echo denied ;; *) echo failed ;; esac"
rule='(rule (deps call.sh) (action (with-stdout-to rule.ml (bash "echo let about = \\\"$(bash call.sh)\\\""))))'
put caller/dune-project '(lang dune 3.0)' '(package (name caller))'
put caller/dune '(library (public_name caller))' "$rule"
put caller/configure 'echo "let about = \"$(bash call.sh)\"" >command.ml'
cp call.sh caller
publish caller caller 1.0 'build: [["sh" "configure"] ["dune" "build" "-p" name]]'

put project/dune-project '(lang dune 3.0)' '(package (name app) (allow_empty) (depends caller))'
put project/dune '(executable (name main) (libraries caller))' "$rule"
put project/main.ml 'let () = Printf.printf "own rule: %s\nits command: %s\nits rule: %s\n"' \
  'Rule.about Caller.Command.about Caller.Rule.about'
cp call.sh project
cd project
pannier fetch
pannier run
