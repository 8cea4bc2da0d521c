mkdir "mon été" && cd "mon été"
printf '\357\273\277[library.lib]\r\n\tpath = "mes sources é"\r\n[executable.app]\r\nlibraries = ["lib"]' >pannier.toml
mkdir app "mes sources é"
printf '\357\273\277(* caf\351 *)\r\nlet file =\t__FILE__' >"mes sources é/a.ml"
put app/main.ml 'let () = print_endline Lib.A.file'
for name in 'a.ml~' '#a.ml#' .a.ml.swp a.ml.orig 'a copy.ml' a.old.ml 2a.ml "$(printf 'caf\351.ml')"; do
  put "mes sources é/$name" 'not OCaml ('
done
ln -s nobody@nowhere.1 "mes sources é/.#a.ml"
ln -s . "mes sources é/here"
ln -s .. "mes sources é/above"
ln -s itself "mes sources é/itself"
pannier run
put "mes sources é/A.ml" ''
refused A.ml a.ml -- pannier build
