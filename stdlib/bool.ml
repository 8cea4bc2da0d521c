type t = bool = false | true

external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"
external to_int : bool -> int = "%identity"

let not b = not b
let equal (a : bool) b = a = b
let compare (a : bool) b = compare a b
let to_float b = float (to_int b)
let to_string = string_of_bool
let seeded_hash = Hashing.seeded_hash
let hash = Hashing.hash
