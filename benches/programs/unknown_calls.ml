(* Calls of functions that the compiler cannot know, at arities 1 to 10: whole, in two steps, and over-applied. *)

let rounds = 10_000_000

let[@inline never] repeat step =
  let total = ref 0 in
  for n = 1 to rounds do
    total := (!total + step n) land 0xffffff
  done;
  Printf.printf "%d\n" !total

let sum1 = Sys.opaque_identity (fun a -> a + 1)
let sum2 = Sys.opaque_identity (fun a b -> a + b)
let sum3 = Sys.opaque_identity (fun a b c -> a + b + c)
let sum4 = Sys.opaque_identity (fun a b c d -> a + b + c + d)
let sum5 = Sys.opaque_identity (fun a b c d e -> a + b + c + d + e)
let sum6 = Sys.opaque_identity (fun a b c d e f -> a + b + c + d + e + f)
let sum7 = Sys.opaque_identity (fun a b c d e f g -> a + b + c + d + e + f + g)
let sum8 = Sys.opaque_identity (fun a b c d e f g h -> a + b + c + d + e + f + g + h)
let sum9 = Sys.opaque_identity (fun a b c d e f g h i -> a + b + c + d + e + f + g + h + i)
let sum10 = Sys.opaque_identity (fun a b c d e f g h i j -> a + b + c + d + e + f + g + h + i + j)
let staged = Sys.opaque_identity (fun a -> if a land 1 = 0 then fun b c -> a + b + c else fun b c -> a - b - c)

let () =
  repeat (fun n -> sum1 n);
  repeat (fun n -> sum2 n 2);
  repeat (fun n -> sum3 n 2 3);
  repeat (fun n -> sum4 n 2 3 4);
  repeat (fun n -> sum5 n 2 3 4 5);
  repeat (fun n -> sum6 n 2 3 4 5 6);
  repeat (fun n -> sum7 n 2 3 4 5 6 7);
  repeat (fun n -> sum8 n 2 3 4 5 6 7 8);
  repeat (fun n -> sum9 n 2 3 4 5 6 7 8 9);
  repeat (fun n -> sum10 n 2 3 4 5 6 7 8 9 10);
  repeat (sum2 1);
  repeat (sum5 1 2 3 4);
  repeat (fun n -> Sys.opaque_identity (sum3 n) 2 3);
  repeat (fun n -> Sys.opaque_identity (sum8 n 2 3 4) 5 6 7 8);
  repeat (fun n -> staged n 2 3)
