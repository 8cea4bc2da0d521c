(* A copy of a pack or a functor moves and compares floats without boxes, and treats each type as its own. *)

let words label work =
  let before = Gc.minor_words () in
  for _ = 1 to 1000 do work () done;
  Printf.printf "%s: %.0f words\n" label ((Gc.minor_words () -. before) /. 1000.)

module Floats = Store (Float)
module Ints = Store (Int)
module Texts = Store (struct type t = string let add a _ = a ^ "" end)
module Hidden : sig type t val add : t -> t -> t val all : t array end = struct include Float let all = [| 3.; 1.; 2. |] end
module Unknown = Store (Hidden)

module Reverse (X : sig module Inner : sig type t end end) = struct
  let[@inline never] ends (a : X.Inner.t array) = let x = a.(0) in a.(0) <- a.(2); a.(2) <- x
end

module Outer (Y : sig type t end) = struct include Reverse (struct module Inner = Y end) end
module Nested = Outer (Float)

(* Both arguments are one constant. *)
module Name (X : sig type u end) = struct type t = X.u end

module Both (A : sig type t end) (B : sig type t end) = struct
  let[@inline never] firsts (a : A.t array) (b : B.t array) = (a.(0), b.(0))
end

module Mixed = Both (Name (struct type u = float end)) (Name (struct type u = string end))
module Unsafe_ints = Unsafe (Int)
module Unsafe_floats = Unsafe (Float)

let () =
  let floats = [| 3.; nan; 2. |] and ints = [| 3; 1; 2 |] and texts = [| "c"; "a"; "b" |] and other = [| 1.; 2.; 3. |] in
  words "floats" (fun () -> Floats.Moves.rotate floats; ignore (Floats.Moves.descents floats));
  words "an argument" (fun () -> Floats.Sums.step other);
  words "a functor in a functor" (fun () -> Nested.ends other);
  for _ = 1 to 100_000 do Ints.Sums.step ints; Texts.Sums.step texts; Texts.Moves.rotate texts done;
  Unknown.Moves.rotate Hidden.all;
  Printf.printf "%d %d %d %d\n" (Floats.Moves.descents floats) (Ints.Moves.descents ints)
    (Texts.Moves.descents [| "b"; "ab"; "a"; "c" |]) (Unknown.Moves.descents Hidden.all);
  Printf.printf "%g %g %s\n" other.(0) other.(1) (String.concat "" (Array.to_list texts));
  let x, text = Mixed.firsts other texts in
  Printf.printf "%g %s\n" x text;
  Printf.printf "%b %b\n" Unsafe_ints.(Cells.is_vacant Marks.vacant) Unsafe_floats.(Cells.is_vacant Marks.vacant)
