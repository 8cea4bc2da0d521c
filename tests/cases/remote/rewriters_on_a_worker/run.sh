# The server's worker has nothing but an action's inputs, so there the rewriter cannot see a file of this machine.
export PANNIER_CACHE_DIR=$PWD/.cache
put pannier.toml '[dependencies]' 'kit = { path = "kit" }' '[executable.app]' 'preprocess = ["kit.facts"]'
put app/main.ml 'let () = print_endline [%loud "far away"]'
PANNIER_REMOTE_EXECUTION=1 pannier run
put app/main.ml 'let () = ignore [%file "/etc/passwd"]'
refused 'out of sight' -- env PANNIER_REMOTE_EXECUTION=1 pannier build
