put dune-project '(lang dune 3.10)'
put dune '(executable (name main))' "(rule (copy \"$PWD/outside.txt\" g.ml))"
put main.ml 'let () = print_endline G.text'
for word in first second; do
  put outside.txt "let text = \"$word\""
  pannier run
done
