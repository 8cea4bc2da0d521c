(* A coercion leaves open a parameter that the type does not use. *)
type 'a p = { n : int }
let f x = (x :> int p)
let g x = (x :> int p -> unit)
let read_only (x : [> `Read ] p) = (x :> [ `Read ] p)
let both : [ `Read | `Write ] p = { n = 2 }

let () =
  g (fun (x : string p) -> print_int x.n) (f (read_only both));
  print_newline ()
