type t = nativeint

external neg : nativeint -> nativeint = "%nativeint_neg"
external add : nativeint -> nativeint -> nativeint = "%nativeint_add"
external sub : nativeint -> nativeint -> nativeint = "%nativeint_sub"
external mul : nativeint -> nativeint -> nativeint = "%nativeint_mul"
external div : nativeint -> nativeint -> nativeint = "%nativeint_div"
external rem : nativeint -> nativeint -> nativeint = "%nativeint_mod"
external logand : nativeint -> nativeint -> nativeint = "%nativeint_and"
external logor : nativeint -> nativeint -> nativeint = "%nativeint_or"
external logxor : nativeint -> nativeint -> nativeint = "%nativeint_xor"
external shift_left : nativeint -> int -> nativeint = "%nativeint_lsl"
external shift_right : nativeint -> int -> nativeint = "%nativeint_asr"
external shift_right_logical : nativeint -> int -> nativeint = "%nativeint_lsr"
external of_int : int -> nativeint = "%nativeint_of_int"
external to_int : nativeint -> int = "%nativeint_to_int"
external of_float : float -> nativeint
  = "caml_nativeint_of_float" "caml_nativeint_of_float_unboxed" [@@unboxed] [@@noalloc]
external to_float : nativeint -> float
  = "caml_nativeint_to_float" "caml_nativeint_to_float_unboxed" [@@unboxed] [@@noalloc]
external of_int32 : int32 -> nativeint = "%nativeint_of_int32"
external to_int32 : nativeint -> int32 = "%nativeint_to_int32"
external of_string : string -> nativeint = "caml_nativeint_of_string"
external format : string -> t -> string = "caml_nativeint_format"

let size = 64
let zero = 0n
let one = 1n
let minus_one = -1n
let max_int = 0x7FFF_FFFF_FFFF_FFFFn
let min_int = -0x8000_0000_0000_0000n
let[@inline] succ n = add n one
let[@inline] pred n = sub n one
let[@inline] abs n = if n < zero then neg n else n
let[@inline] lognot n = logxor n minus_one
let[@inline] equal (a : t) b = a = b
let[@inline] compare (a : t) b = compare a b
let[@inline] min (a : t) b = if b < a then b else a
let[@inline] max (a : t) b = if b > a then b else a
let[@inline] unsigned_compare a b = compare (logxor a min_int) (logxor b min_int)
let unsigned_to_int n = Int64.unsigned_to_int (Int64.of_nativeint n)
let unsigned_div a b = Int64.(to_nativeint (unsigned_div (of_nativeint a) (of_nativeint b)))
let unsigned_rem a b = sub a (mul b (unsigned_div a b))
let to_string n = format "%d" n
let of_string_opt s = match of_string s with n -> Some n | exception Failure _ -> None
let seeded_hash = Hashing.seeded_hash
let hash = Hashing.hash
