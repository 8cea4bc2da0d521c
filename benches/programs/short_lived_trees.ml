(* Builds, transforms and drops many trees while one large tree stays alive. *)

type 'a tree = Leaf | Node of 'a tree * 'a * 'a tree

let rec build depth label = if depth = 0 then Leaf else Node (build (depth - 1) (2 * label), label, build (depth - 1) ((2 * label) + 1))
let rec mirror = function Leaf -> Leaf | Node (left, x, right) -> Node (mirror right, x, mirror left)
let rec sum = function Leaf -> 0 | Node (left, x, right) -> sum left + x + sum right

let () =
  let kept = build 19 1 in
  List.iter
    (fun depth ->
      let total = ref 0 in
      for label = 1 to 1 lsl (23 - depth) do
        total := !total + sum (mirror (build depth label))
      done;
      Printf.printf "depth %d: %d\n" depth !total)
    [ 4; 8; 12; 15; 18 ];
  Printf.printf "kept: %d\n" (sum kept)
