(* Each line would change if a pass went too far. *)

let opaque = Sys.opaque_identity

(* Tail calls keep their space when results are unboxed: a frame a call would overflow the stack. *)
let[@inline never] rec ping n x = if n = 0 then x +. 1. else pong (n - 1) (x +. 0.5)
and[@inline never] pong n x = if n = 0 then x *. 2. else ping (n - 1) x

let[@inline never] rec through k n x = if n = 0 then (x +. 1., n) else k (n - 1) x
let rec back n x = through (opaque back) n x

let () = Printf.printf "tail calls: %.1f %.1f\n" (ping 80_000_000 0.) (fst (back 80_000_000 1.))

(* A block keeps its identity. *)
let sentinel = (0, 0)
let[@inline never] pick n = if n > 0 then (n, n + 1) else sentinel
let[@inline never] remember cell n = let pair = (n, n) in cell := pair; pair

let () =
  let cell = ref sentinel in
  let kept = remember cell 3 in
  Printf.printf "identity: %b %b\n" (pick (opaque 0) == sentinel) (kept == !cell)

(* A handler sees the latest assignment, and a closure sees its own turn of the loop. *)
let () =
  let steps = ref 0 and total = ref 0. and thunks = ref [] in
  (try
     for i = 1 to 10 do
       incr steps;
       total := !total +. float i;
       thunks := (fun () -> i) :: !thunks;
       if i = opaque 4 then raise Exit
     done
   with Exit -> ());
  Printf.printf "handler: %d %.0f %d\n" !steps !total (List.fold_left (fun sum f -> sum + f ()) 0 !thunks)

(* An array that was made for other values holds its floats in boxes. *)
let make () = Array.make 2 (Obj.magic 0)
let put a i x = a.(i) <- x
let take a i = a.(i)

let () =
  let boxed = make () and flat = Array.make 2 0. in
  List.iter (fun a -> put a 1 (opaque 1. +. 2.); Printf.printf "array: %.0f\n" (take a 1 *. 2.)) [ boxed; flat ]

(* Only checks that cannot fail are removed. *)
let checked name f = print_endline (name ^ match f (opaque [| 1; 2; 3 |]) with _ -> ": in" | exception Invalid_argument _ -> ": out")

let () =
  checked "whole" (fun a -> for i = 0 to Array.length a - 1 do a.(i) <- i done);
  checked "one past" (fun a -> for i = 0 to Array.length a do a.(i) <- i done);
  checked "next" (fun a -> for i = 0 to Array.length a - 1 do a.(i + 1) <- i done);
  checked "previous" (fun a -> for i = Array.length a - 1 downto 0 do a.(i - 1) <- i done);
  checked "wrapping" (fun a ->
      let i = opaque max_int in
      if i >= 0 && i + 1 < Array.length a then a.(i + 1) <- 0);
  checked "negative start" (fun a ->
      let rec go i = if i < Array.length a then (a.(i) <- 0; go (i + 1)) in
      go (opaque (-1)))

(* Work between two arguments happens once, and an unused division still raises. *)
let staged a = print_string "stage "; fun b -> a + b

let () =
  let add = staged 1 in
  Printf.printf "%d\n" (List.fold_left (fun sum x -> sum + add x) 0 [ 1; 2; 3 ]);
  print_endline (match ignore (1 / opaque 0) with () -> "no exception" | exception Division_by_zero -> "raised")

(* Specialised copies of a functor share nothing. *)
module Counter (Step : sig val by : int end) = struct
  exception Full
  let count = ref 0
  let next () = count := !count + Step.by; if !count > 2 then raise Full
end

module One = struct let by = 1 end
module A = Counter (One)
module B = Counter (One)

let () =
  A.next (); A.next (); B.next ();
  print_endline (match A.next () with () -> "none" | exception B.Full -> "shared" | exception A.Full -> "own");
  Printf.printf "counts: %d %d\n" !A.count !B.count

(* A reference that travels by value is still one cell, whatever raises and whoever else holds it. *)
let[@inline never] rec climb a b n =
  if n > 0 then (climb a b (n - 1); incr a; b := !b * 2; climb a b (n - 2))

let[@inline never] rec tally r n = if n > 0 then (tally r (n - 1); incr r; if !r > 3 then raise Exit; tally r (n - 2))
let[@inline never] rec both a b n = if n > 0 then (both b a (n - 1); incr a; b := !b * 2)

let[@inline never] references n =
  let shared = ref 1 and caught = ref 0 and left = ref 1 and right = ref 5 in
  climb shared shared (n - 2);
  (try tally caught n with Exit -> ());
  both left right n;
  Printf.printf "references: %d %d %d %d\n" !shared !caught !left !right

let () = references (opaque 5)

(* Defaults are computed once a call, in order, and only if they are needed. *)
let[@inline never] sized ?(width = print_string "width "; 2) ?(height = print_string "height "; width + 1) () = width * height

let () = List.iter (fun size -> Printf.printf "%d\n" (size ())) [ (fun () -> sized ()); (fun () -> sized ~width:4 ()); sized ~width:1 ~height:1 ]

(* A function that has stopped boxing its result still tail-calls in constant space. *)
let[@inline never] rec sum_down n total = if n = 0 then total else 1. +. sum_down (n - 1) total
let[@inline never] rec ping n x = if n = 0 then sum_down 3 x else pong (n - 1) (x +. 1.)
and[@inline never] pong n x = ping n (x +. 0.5)

let () = Printf.printf "tail calls: %.0f\n" (ping (opaque 100_000_000) 0.)

(* A later case still sees the value that an earlier one has tested. *)
let[@inline never] shape n =
  let items = if n = 0 then [] else List.init n Fun.id in
  1 + match items with _ :: ([] | [ _ ]) -> 1 | other when Hashtbl.hash other < 0 -> 2 | other -> List.length other

let () = Printf.printf "shapes: %d %d %d\n" (shape 0) (shape 2) (shape 5)
