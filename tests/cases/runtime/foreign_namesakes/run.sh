for n in 1 2; do
  put w$n/pannier.toml '[library.x]' 'c-sources = ["s.c"]'
  put w$n/x/m.ml 'external n : unit -> (int[@untagged]) = "unused" "number"'
  put w$n/x/s.c "long number(long unit) { return $n; }"
done
put app/main.ml 'let () = Printf.printf "%d\n" (X.M.n ())'
put pannier.toml '[executable.app]' 'libraries = ["x"]' '[dependencies]' 'one.path = "w1"'
pannier run
for object in _pannier/dev/.build/foreign/*.o; do echo damaged >"$object"; done
echo 'let () = print_endline "mended"' >>app/main.ml
pannier run
echo 'two.path = "w2"' >>pannier.toml
refused "their sources differ" -- pannier build
