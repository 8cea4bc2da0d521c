type t = int

external neg : int -> int = "%negint"
external add : int -> int -> int = "%addint"
external sub : int -> int -> int = "%subint"
external mul : int -> int -> int = "%mulint"
external div : int -> int -> int = "%divint"
external rem : int -> int -> int = "%modint"
external succ : int -> int = "%succint"
external pred : int -> int = "%predint"
external logand : int -> int -> int = "%andint"
external logor : int -> int -> int = "%orint"
external logxor : int -> int -> int = "%xorint"
external shift_left : int -> int -> int = "%lslint"
external shift_right : int -> int -> int = "%asrint"
external shift_right_logical : int -> int -> int = "%lsrint"
external to_float : int -> float = "%floatofint"
external of_float : float -> int = "%intoffloat"

let zero = 0
let one = 1
let minus_one = -1
let abs = abs
let max_int = max_int
let min_int = min_int
let lognot = lnot
let equal (a : int) b = a = b
let compare (a : int) b = compare a b
let min (a : int) b = if b < a then b else a
let max (a : int) b = if b > a then b else a
let to_string = string_of_int
let seeded_hash = Hashing.seeded_hash
let hash = Hashing.hash
