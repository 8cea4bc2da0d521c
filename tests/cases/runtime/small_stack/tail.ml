(* A tail call stays one when the runtime regroups its arguments. *)
let spin = ref (fun _ _ _ _ _ _ _ _ -> 0)

let () =
  (spin := fun n -> Sys.opaque_identity (fun a b c d e f g -> if n = 0 then a + g else !spin (n - 1) b c d e f g (a + 1)));
  Printf.printf "%d\n" (!spin 700_000 1 2 3 4 5 6 7)
