type t = Empty | Full of int
let full = Full 3
