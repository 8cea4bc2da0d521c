(* It uses none of the parameter's values. *)

let[@inline never] rotate (a : Item.t array) =
  let first = a.(0) in
  for i = 1 to Array.length a - 1 do a.(i - 1) <- a.(i) done;
  a.(Array.length a - 1) <- first

let[@inline never] descents (a : Item.t array) =
  let count = ref 0 in
  for i = 1 to Array.length a - 1 do if a.(i) < a.(i - 1) then incr count done;
  !count
