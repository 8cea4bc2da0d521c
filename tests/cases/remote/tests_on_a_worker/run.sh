# The server's worker has nothing but an action's inputs. Only there does this test pass.
export PANNIER_CACHE_DIR=$PWD/.cache
put pannier.toml '[test.away]' 'data = ["word.txt"]'
put away/main.ml 'let () = Printf.printf "%s %b\n" (In_channel.with_open_text "word.txt" input_line) (Sys.file_exists "/etc/passwd")'
put away/word.txt hello
put away/away.expected 'hello false'
verdict() { if "${@:2}" >&2; then echo "$1: passed"; else echo "$1: failed"; fi; }
verdict here pannier test
verdict there env PANNIER_REMOTE_EXECUTION=1 pannier test
put away/word.txt goodbye
verdict "there, edited" env PANNIER_REMOTE_EXECUTION=1 pannier test
