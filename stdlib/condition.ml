(* An object, so that comparison and hashing go by its identity. *)
type t = < >

let create () = object end
let signal _ = ()
let broadcast _ = ()
let wait _ _ = raise (Sys_error "Condition.wait: no other thread exists to end the wait")
