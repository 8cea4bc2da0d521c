type t = unit ref

let create () = ref ()
let signal _ = ()
let broadcast _ = ()
let wait _ _ = raise (Sys_error "Condition.wait: no other thread exists to end the wait")
