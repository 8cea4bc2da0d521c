(* Unknown functions get their arguments in any grouping, in registers and on the stack. *)
let hide = Sys.opaque_identity
let show parts = print_endline (String.concat "" parts)
let six = hide (fun a b c d e f -> [ a; b; c; d; e; f ])
let nine = hide (fun a b c d e f g h i -> [ a; b; c; d; e; f; g; h; i ])
let tupled = hide (fun (a, b, c, d, e, f, g, h) -> [ a; b; c; d; e; f; g; h ])
let staged = hide (fun (a, b) -> hide (fun c -> hide (fun d e f g h i j -> [ a; b; c; d; e; f; g; h; i; j ])))

let () =
  show (six "a" "b" "c" "d" "e" "f");
  show (hide (six "a") "b" "c" "d" "e" "f");
  show (hide (hide (nine "a" "b") "c" "d" "e" "f" "g" "h") "i");
  show (hide (hide (hide (nine "a") "b") "c") "d" "e" "f" "g" "h" "i");
  show (tupled (hide ("a", "b", "c", "d", "e", "f", "g", "h")));
  show (staged ("a", "b") "c" "d" "e" "f" "g" "h" "i" "j")
