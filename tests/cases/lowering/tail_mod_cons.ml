(* Calls under constructors, and the order in which their arguments run. *)

type 'a tree = Leaf | Node of 'a tree * 'a * 'a tree
type chain = { value : int; rest : chain option }

let[@tail_mod_cons] rec map f = function [] -> [] | x :: rest -> f x :: map f rest

let[@tail_mod_cons] rec doubled = function
  | [] -> []
  | x :: rest -> if x land 1 = 0 then x :: x :: doubled rest else doubled rest

let[@tail_mod_cons] rec flatten = function [] -> [] | first :: rest -> append first rest
and[@tail_mod_cons] append first rest = match first with [] -> flatten rest | x :: more -> x :: append more rest

let[@tail_mod_cons] rec mirror = function
  | Leaf -> Leaf
  | Node (left, x, right) -> Node ((mirror [@tailcall]) right, x, mirror left)

let[@tail_mod_cons] rec chain n = { value = n; rest = (if n = 0 then None else Some (chain (n - 1))) }
let[@tail_mod_cons] rec tagged n = if n = 0 then `End else `More (tagged (n - 1), n)
let[@tail_mod_cons] rec pairs (a, b) = match (a, b) with x :: a, y :: b -> (x + y) :: pairs (a, b) | _ -> []

let () =
  ignore (map print_int [ 1; 2; 3 ]);
  let long = List.init 100_000 Fun.id in
  Printf.printf " %d %d %d %d\n" (List.length (map succ long)) (List.length (doubled long))
    (List.length (flatten [ long; []; long ])) (List.length (pairs (long, long)));
  (match mirror (Node (Node (Leaf, 1, Leaf), 2, Leaf)) with Node (Leaf, a, Node (_, b, _)) -> Printf.printf "%d %d " a b | _ -> ());
  (match (chain 5).rest with Some next -> print_int next.value | None -> ());
  (match tagged 5 with `More (`More (_, n), _) -> print_int n | _ -> ());
  print_newline ()
