# -pp and -ppx, by hand and in a manifest.
put twice/main.ml 'let constant _ (c : Parsetree.constant) = match c.pconst_desc with' \
  '  | Pconst_integer (n, Some '"'t'"') -> Ast_helper.Const.int (2 * int_of_string n)' '  | _ -> c' \
  'let () = Ast_mapper.run_main (fun _ -> { Ast_mapper.default_mapper with constant })'
put "my app/main.ml" 'let () = Printf.printf "%d %d %s\n" 21t SEVEN __FILE__'
put pannier.toml '[executable.twice]' 'libraries = ["compiler-libs.common"]' '[executable.app]' 'path = "my app"' \
  'flags = ["-pp", "sed s/SEVEN/7/", "-ppx", "twice"]' 'preprocess-inputs = ["twice"]'
pannier run app
pannier inspect expanded "my app/main.ml" | grep -c '42'

echo "-- by hand"
pannier build twice
pannier opt -pp 'sed s/SEVEN/8t/' -ppx _pannier/dev/twice "my app/main.ml" -o by_hand
./by_hand
put uses.ml 'let a = OTHER.a'
pannier dep -modules -pp 'sed s/OTHER/List/' uses.ml
refused 'false ended' -- pannier opt -c -pp false uses.ml
refused 'uses.ml' -- pannier opt -c -ppx 'cp /etc/passwd "$2"; true' uses.ml
