put pannier.toml '[executable.app]' 'link-flags = ["-Lnative", "-lanswer"]'
put app/main.ml 'external answer : unit -> (int[@untagged]) = "unused" "answer" [@@noalloc]' \
  'let () = Printf.printf "%d\n" (answer ())'
for number in 1 2; do
  put native/answer.c "long answer(void) { return $number; }"
  (cd native && cc -c answer.c && ar rcs libanswer.a answer.o)
  pannier run
done
