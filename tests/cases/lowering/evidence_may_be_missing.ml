(* A parameter's type may rest on an equation that an earlier pattern never gets to prove. *)
type (_, _) eq = Refl : ('a, 'a) eq

let[@inline never] curried : type a. (a, float) eq Lazy.t -> a -> float = fun (lazy Refl) (x : float) -> x +. 1.
let[@inline never] tupled : type a. (a, float) eq Lazy.t * a -> float = fun (lazy Refl, (x : float)) -> x +. 1.

let[@inline never] defaulted : type a. ?w:(a, float) eq -> a -> float =
 fun ?w:(Refl = for i = 1 to 2 do print_int i; print_int i; print_int i; print_int i; print_int i done; raise Exit) (x : float) -> x +. 1.

let () =
  let zero = Sys.opaque_identity 0 in
  (try ignore (curried (lazy (raise Exit)) zero) with Exit -> print_endline "curried");
  (try ignore (tupled (lazy (raise Exit), zero)) with Exit -> print_endline "tupled");
  try ignore (defaulted zero) with Exit -> print_endline "defaulted"

let () =
  let forwarded = lazy (Sys.opaque_identity 1) in
  ignore (Lazy.force forwarded);
  Printf.printf "a forced value equals a constant one: %b\n" (forwarded = lazy 1)
