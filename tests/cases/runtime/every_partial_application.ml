(* Each arity, split at each place, through closures that the compiler cannot know. *)
let hide = Sys.opaque_identity

let () =
  let join = hide (fun a b -> String.concat "" [ a; b ]) in
  print_endline (hide (join "a") "b")

let () =
  let join = hide (fun a b c -> String.concat "" [ a; b; c ]) in
  print_endline (hide (join "a") "b" "c");
  print_endline (hide (join "a" "b") "c")

let () =
  let join = hide (fun a b c d -> String.concat "" [ a; b; c; d ]) in
  print_endline (hide (join "a") "b" "c" "d");
  print_endline (hide (join "a" "b") "c" "d");
  print_endline (hide (join "a" "b" "c") "d")

let () =
  let join = hide (fun a b c d e -> String.concat "" [ a; b; c; d; e ]) in
  print_endline (hide (join "a") "b" "c" "d" "e");
  print_endline (hide (join "a" "b") "c" "d" "e");
  print_endline (hide (join "a" "b" "c") "d" "e");
  print_endline (hide (join "a" "b" "c" "d") "e")

let () =
  let join = hide (fun a b c d e f -> String.concat "" [ a; b; c; d; e; f ]) in
  print_endline (hide (join "a") "b" "c" "d" "e" "f");
  print_endline (hide (join "a" "b") "c" "d" "e" "f");
  print_endline (hide (join "a" "b" "c") "d" "e" "f");
  print_endline (hide (join "a" "b" "c" "d") "e" "f");
  print_endline (hide (join "a" "b" "c" "d" "e") "f")

let () =
  let join = hide (fun a b c d e f g -> String.concat "" [ a; b; c; d; e; f; g ]) in
  print_endline (hide (join "a") "b" "c" "d" "e" "f" "g");
  print_endline (hide (join "a" "b") "c" "d" "e" "f" "g");
  print_endline (hide (join "a" "b" "c") "d" "e" "f" "g");
  print_endline (hide (join "a" "b" "c" "d") "e" "f" "g");
  print_endline (hide (join "a" "b" "c" "d" "e") "f" "g");
  print_endline (hide (join "a" "b" "c" "d" "e" "f") "g")

let () =
  let join = hide (fun a b c d e f g h -> String.concat "" [ a; b; c; d; e; f; g; h ]) in
  print_endline (hide (join "a") "b" "c" "d" "e" "f" "g" "h");
  print_endline (hide (join "a" "b") "c" "d" "e" "f" "g" "h");
  print_endline (hide (join "a" "b" "c") "d" "e" "f" "g" "h");
  print_endline (hide (join "a" "b" "c" "d") "e" "f" "g" "h");
  print_endline (hide (join "a" "b" "c" "d" "e") "f" "g" "h");
  print_endline (hide (join "a" "b" "c" "d" "e" "f") "g" "h");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g") "h")

let () =
  let join = hide (fun a b c d e f g h i -> String.concat "" [ a; b; c; d; e; f; g; h; i ]) in
  print_endline (hide (join "a") "b" "c" "d" "e" "f" "g" "h" "i");
  print_endline (hide (join "a" "b") "c" "d" "e" "f" "g" "h" "i");
  print_endline (hide (join "a" "b" "c") "d" "e" "f" "g" "h" "i");
  print_endline (hide (join "a" "b" "c" "d") "e" "f" "g" "h" "i");
  print_endline (hide (join "a" "b" "c" "d" "e") "f" "g" "h" "i");
  print_endline (hide (join "a" "b" "c" "d" "e" "f") "g" "h" "i");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g") "h" "i");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h") "i")

let () =
  let join = hide (fun a b c d e f g h i j -> String.concat "" [ a; b; c; d; e; f; g; h; i; j ]) in
  print_endline (hide (join "a") "b" "c" "d" "e" "f" "g" "h" "i" "j");
  print_endline (hide (join "a" "b") "c" "d" "e" "f" "g" "h" "i" "j");
  print_endline (hide (join "a" "b" "c") "d" "e" "f" "g" "h" "i" "j");
  print_endline (hide (join "a" "b" "c" "d") "e" "f" "g" "h" "i" "j");
  print_endline (hide (join "a" "b" "c" "d" "e") "f" "g" "h" "i" "j");
  print_endline (hide (join "a" "b" "c" "d" "e" "f") "g" "h" "i" "j");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g") "h" "i" "j");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h") "i" "j");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h" "i") "j")

let () =
  let join = hide (fun a b c d e f g h i j k -> String.concat "" [ a; b; c; d; e; f; g; h; i; j; k ]) in
  print_endline (hide (join "a") "b" "c" "d" "e" "f" "g" "h" "i" "j" "k");
  print_endline (hide (join "a" "b") "c" "d" "e" "f" "g" "h" "i" "j" "k");
  print_endline (hide (join "a" "b" "c") "d" "e" "f" "g" "h" "i" "j" "k");
  print_endline (hide (join "a" "b" "c" "d") "e" "f" "g" "h" "i" "j" "k");
  print_endline (hide (join "a" "b" "c" "d" "e") "f" "g" "h" "i" "j" "k");
  print_endline (hide (join "a" "b" "c" "d" "e" "f") "g" "h" "i" "j" "k");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g") "h" "i" "j" "k");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h") "i" "j" "k");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h" "i") "j" "k");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h" "i" "j") "k")

let () =
  let join = hide (fun a b c d e f g h i j k l -> String.concat "" [ a; b; c; d; e; f; g; h; i; j; k; l ]) in
  print_endline (hide (join "a") "b" "c" "d" "e" "f" "g" "h" "i" "j" "k" "l");
  print_endline (hide (join "a" "b") "c" "d" "e" "f" "g" "h" "i" "j" "k" "l");
  print_endline (hide (join "a" "b" "c") "d" "e" "f" "g" "h" "i" "j" "k" "l");
  print_endline (hide (join "a" "b" "c" "d") "e" "f" "g" "h" "i" "j" "k" "l");
  print_endline (hide (join "a" "b" "c" "d" "e") "f" "g" "h" "i" "j" "k" "l");
  print_endline (hide (join "a" "b" "c" "d" "e" "f") "g" "h" "i" "j" "k" "l");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g") "h" "i" "j" "k" "l");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h") "i" "j" "k" "l");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h" "i") "j" "k" "l");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h" "i" "j") "k" "l");
  print_endline (hide (join "a" "b" "c" "d" "e" "f" "g" "h" "i" "j" "k") "l")
