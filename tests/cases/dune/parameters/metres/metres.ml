type t = unit

let one = ()
let show () = "metres"
