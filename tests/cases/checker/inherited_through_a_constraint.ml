(* The tags of [node] get their argument from a type that the same group defines later. *)
type 'family node = [ `Wrap of 'child ] constraint 'family = < child : 'child >

type tree = [ family node | `Leaf of int ]
and family = < child : tree >

let rec depth : tree -> int = function `Leaf n -> n | `Wrap inner -> 1 + depth inner
let () = Printf.printf "%d\n" (depth (`Wrap (`Wrap (`Leaf 1))))
