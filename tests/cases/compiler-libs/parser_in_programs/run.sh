# The parser is linked only where it is used, and deep nesting needs no large stack.
put deep.ml 'let text = String.make 20000 (Char.chr 40) ^ "1" ^ String.make 20000 (Char.chr 41)' \
  'let () = print_int (List.length (Parse.expression (Lexing.from_string text)).pexp_loc_stack); print_newline ()'
put plain.ml 'let () = print_endline (Longident.last (Lident "plain"))'
for name in deep plain; do
  pannier opt -I +compiler-libs ocamlcommon.cmxa $name.ml -o $name
  (ulimit -s 256 && PATH=/nowhere ./$name)
  grep -qa 'is neither a number nor a name' $name && echo 'has the parser' || echo 'has no parser'
done
