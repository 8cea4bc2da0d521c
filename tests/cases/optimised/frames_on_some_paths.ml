(* Functions that need a frame on only some of their paths, with collections, raises and stack arguments on the others. *)

type tree = Leaf | Node of tree * int * tree

let[@inline never] rec build n = if n = 0 then Leaf else Node (build (n - 1), n, build (n - 1))
let[@inline never] pair a b = (a, b, [ a ])
let[@inline never] wide a b c d e f g h i = if a > 0 then (g, h, i) else (b + c, d + e, f)
let[@inline never] narrow a b c d e f g h i = if a = 1 then wide a b c d e f i h g else pair a (b + i) |> fun (x, y, _) -> (x, y, 0)
let[@inline never] widen a = if a > 5 then (a, a, a) else wide a 2 3 4 5 6 7 8 9
let[@inline never] order (x : float) y = if x < y then -1 else if x = y then Hashtbl.hash x * 0 else if x > y then 1 else 2
let[@inline never] store cell x = cell := Some x
let[@inline never] rec sum total = function Leaf -> total | Node (l, n, r) -> sum (sum (total + n) l) r

let[@inline never] first_negative a =
  try
    Array.iteri (fun i x -> if x < 0 then raise (Failure (string_of_int i))) a;
    "none"
  with Failure at -> at

let[@inline never] name = function 0 -> "a" | 1 -> "b" | 2 -> string_of_int 2 | 3 -> "d" | 5 -> "f" | 6 -> "g" | _ -> "?"

let () =
  let cell = ref None and total = ref 0 in
  for i = 1 to 200_000 do
    let a, b, _ = pair (ref i) (ref 1) in
    store cell a;
    let x, y, z = narrow (i land 1) 2 3 4 5 6 7 8 i in
    let u, _, w = widen (i land 7) in
    total := !total + !(Option.get !cell) + !b + x + y + z + u + w
  done;
  Printf.printf "%d %d\n" !total (sum 0 (build 12));
  List.iter (fun y -> Printf.printf "%d " (order 1. y)) [ 0.; 1.; 2.; nan ];
  print_endline (String.concat "" (List.init 9 (fun i -> name (i - 1))));
  List.iter
    (fun is_on ->
      Printexc.record_backtrace is_on;
      let at = first_negative [| 1; -2 |] in
      Printf.printf "%s %s %b\n" at (first_negative [| 1 |]) (Printexc.raw_backtrace_length (Printexc.get_raw_backtrace ()) > 0))
    [ false; true ]
