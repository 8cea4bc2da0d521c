type t = Square of Types.side
let area (Types.Side n) = Number.mul n n
