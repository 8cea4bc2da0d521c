(* Each line shows the order in which the parts of one construct run. *)

let p text value = print_string text; value
let line title = print_endline (" <- " ^ title)
let keep value = ignore (Sys.opaque_identity value)

type record = { a : int; b : int; mutable c : int }
type floats = { x : float; y : float }

let () =
  let r = { b = p "b" 1; a = p "a" 1; c = p "c" 1 } in
  line "record";
  keep { (p "r" r) with b = p "b" 1; a = p "a" 2 };
  print_int { r with b = (r.c <- 7; 1) }.c;
  line "with";
  (p "r" r).c <- p "v" 1;
  (p "a" [| 1 |]).(p "i" 0) <- p "v" 1;
  p "r" (ref 1) := p "v" 2;
  line "assignment";
  keep [| p "1" 1; p "2" 2 |];
  keep [| p "1" 1.; p "2" 2. |];
  keep { x = p "1" 1.; y = p "2" 2. };
  keep [ p "1" 1; p "2" 2 ];
  line "data";
  keep (p "1" 1 + p "2" 2);
  keep (p "1" 1. /. p "2" 2.);
  keep (compare (p "1" 1) (p "2" 2));
  keep (p "s" "a").[p "i" 0];
  line "primitives";
  for _ = p "1" 1 to p "2" 0 do () done;
  line "for"

let () =
  (match (p "1" 1, p "2" 2) with 1, 2 -> () | _ -> ());
  line "match";
  (match (p "1" 1, (p "2" 2, p "3" 3)) with 1, (2, _) -> () | _ -> ());
  line "nested match";
  (match (p "1" 1, p "2" 2) with 1, 2 -> () | _ -> () | exception Exit -> ());
  line "match with a handler";
  let _a, (_b, _c) = (p "1" 1, (p "2" 2, p "3" 3)) in
  line "let";
  let _a, () = (p "1" 1, p "2" ()) in
  line "let with a constructor";
  let _a = p "1" 1 and _b = p "2" 2 in
  line "let and";
  let rec l = p "l" 1 :: m
  and m = p "m" 2 :: l
  and z = p "z" 3
  and f = print_string "f"; fun () -> z
  and w = p "w" 1 in
  keep (l, f, w);
  line "let rec"

let[@inline never] staged ~a = p "A" (fun ~b -> p "B" (fun ~c -> p "C" (a + b + c)))
let[@inline never] optional ?a:_ = p "A" (fun ?b:_ -> p "B" (fun c -> p "C" (fun ~d -> c + d)))

let () =
  let f = (p "f" staged) ~c:(p "c" 1) ~b:(p "b" 1) in
  keep ((p "|" f) ~a:1);
  line "first label skipped";
  let f = (p "f" staged) ~c:(p "c" 1) ~a:(p "a" 1) in
  keep ((p "|" f) ~b:1);
  line "second label skipped";
  let f = (p "f" staged) ~c:(p "c" 1) in
  let f = (p "|" f) ~a:1 in
  keep ((p "|" f) ~b:1);
  line "two labels skipped";
  let f = (p "f" optional) ~a:(p "a" 1) ~d:(p "d" 1) in
  let f = (p "|" f) ~b:1 in
  keep ((p "|" f) 1);
  line "optional arguments wait";
  let defaults ?(o = p "o" 0) (lazy x) ?(u = p "u" 1) y = p "!" (o + x + y + u) in
  let f = defaults ?o:None (lazy (p "x" 1)) in
  keep ((p "|" f) 1);
  line "defaults";
  keep (p "x" 1 |> p "f" succ |> p "g" succ);
  keep (p "f" succ @@ p "x" 1);
  line "pipes";
  keep ((staged ~a:(p "a" 1)) ~b:(p "b" 1) ~c:(p "c" 1));
  line "nested application";
  keep ((p "o" (object method add a b = a + b end))#add (p "1" 1) (p "2" 2));
  line "send"

module Pair (_ : sig end) (_ : sig end) = struct end
module _ = Pair (struct let () = p "1" () end) (struct let () = p "2" () end)

let () = line "functor arguments"
