type t = int

external format_int : string -> int -> string = "caml_format_int"
external unsafe_to_char : t -> char = "%identity"

let min = 0
let max = 0x10FFFF
let bom = 0xFEFF
let rep = 0xFFFD

(* The surrogates, U+D800 to U+DFFF, are not scalar values. *)
let is_valid n = n >= min && n <= max && n lsr 11 <> 0xD800 lsr 11

let succ = function
  | 0x10FFFF -> invalid_arg "U+10FFFF has no successor"
  | 0xD7FF -> 0xE000
  | u -> u + 1

let pred = function 0 -> invalid_arg "U+0000 has no predecessor" | 0xE000 -> 0xD7FF | u -> u - 1

let of_int n =
  if is_valid n then n else invalid_arg (format_int "%X" n ^ " is not a Unicode scalar value")

let unsafe_of_int n = n
let to_int u = u
let is_char u = u <= 0xFF
let of_char c = int_of_char c

let to_char u =
  if is_char u then unsafe_to_char u
  else invalid_arg ("U+" ^ format_int "%04X" u ^ " is not a latin1 character")

let equal (a : t) b = a = b
let compare (a : t) b = compare a b
let seeded_hash = Hashing.seeded_hash
let hash = Hashing.hash

(* From the lowest bit: whether the decode is valid, its length in three bits, and the character. *)
type utf_decode = int

let utf_decode length u = (u lsl 4) lor (length lsl 1) lor 1
let utf_decode_invalid length = (rep lsl 4) lor (length lsl 1)
let utf_decode_is_valid decode = decode land 1 = 1
let utf_decode_length decode = (decode lsr 1) land 7
let utf_decode_uchar decode = decode lsr 4
let utf_8_byte_length u = if u < 0x80 then 1 else if u < 0x800 then 2 else if u < 0x10000 then 3 else 4
let utf_16_byte_length u = if u < 0x10000 then 2 else 4
