type t = int

let first = 1
