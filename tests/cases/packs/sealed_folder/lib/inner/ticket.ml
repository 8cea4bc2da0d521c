type t = int

let next () = State.count := !State.count + P.step; !State.count
let to_int n = n
