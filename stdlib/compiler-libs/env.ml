type t = Empty

let empty = Empty
let initial = Empty
