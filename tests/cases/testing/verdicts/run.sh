# The folder in the program keeps these passes apart from those of earlier runs in the same cache.
put pannier.toml '[test.greets]' 'data = ["name.txt"]' '[test.fails]' '[test.spins]'
put greets/main.ml "let _ = Sys.opaque_identity \"$PWD\"" \
  'let () = print_endline ("hello " ^ input_line (open_in "name.txt"))'
put greets/name.txt 'Ada'
put greets/greets.expected 'hello Ada'
put fails/main.ml 'let () = prerr_endline "no luck"; exit 3'
put spins/main.ml 'let () = while true do () done'
pannier test greets
pannier test greets
put greets/name.txt 'Alan'
pannier test greets fails || echo "exit $?"
pannier test greets --promote
cat greets/greets.expected
pannier test spins --timeout 0.1 || echo "exit $?"
refused "Did you mean greets" -- pannier test greet
