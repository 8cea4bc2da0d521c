type t = Token of Intern.Pool.t

let count = ref 0
let make key = incr count; Token (Intern.Pool.find key)
