(* Strings and bytes have one representation, so the functions here are those of [Bytes] at other
   types. That is sound because each only reads its arguments and keeps no hold on its result. *)

type t = string

external length : string -> int = "%string_length"
external get : string -> int -> char = "%string_safe_get"
external unsafe_get : string -> int -> char = "%string_unsafe_get"
external unsafe_blit : string -> int -> bytes -> int -> int -> unit = "caml_blit_string" [@@noalloc]
external thaw : string -> bytes = "%bytes_of_string"
external freeze : bytes -> string = "%bytes_to_string"
external thaw_all : string list -> bytes list = "%identity"
external freeze_all : bytes list -> string list = "%identity"

let empty = ""
let of_bytes = Bytes.to_string
let to_bytes = Bytes.of_string
let blit = Bytes.blit_string
let cat = ( ^ )
let equal (a : t) b = a = b
let compare (a : t) b = compare a b
let seeded_hash = Hashing.seeded_hash
let hash = Hashing.hash
let make n c = freeze (Bytes.make n c)
let init n f = freeze (Bytes.init n f)
let concat sep parts = freeze (Bytes.concat (thaw sep) (thaw_all parts))
let sub s pos len = Bytes.sub_string (thaw s) pos len
let split_on_char sep s = freeze_all (Bytes.split_on_char sep (thaw s))
let starts_with ~prefix s = Bytes.starts_with ~prefix:(thaw prefix) (thaw s)
let ends_with ~suffix s = Bytes.ends_with ~suffix:(thaw suffix) (thaw s)
let escaped s = freeze (Bytes.unsafe_escape (thaw s))
let of_seq seq = freeze (Bytes.of_seq seq)

let trim s =
  let trimmed = freeze (Bytes.trim (thaw s)) in
  if length trimmed = length s then s else trimmed

let map f s = freeze (Bytes.map f (thaw s))
let mapi f s = freeze (Bytes.mapi f (thaw s))
let uppercase_ascii s = freeze (Bytes.uppercase_ascii (thaw s))
let lowercase_ascii s = freeze (Bytes.lowercase_ascii (thaw s))
let capitalize_ascii s = freeze (Bytes.capitalize_ascii (thaw s))
let uncapitalize_ascii s = freeze (Bytes.uncapitalize_ascii (thaw s))
let iter f s = Bytes.iter f (thaw s)
let iteri f s = Bytes.iteri f (thaw s)
let for_all f s = Bytes.for_all f (thaw s)
let exists f s = Bytes.exists f (thaw s)
let fold_left f acc s = Bytes.fold_left f acc (thaw s)
let fold_right f s acc = Bytes.fold_right f (thaw s) acc
let index s c = Bytes.index (thaw s) c
let index_opt s c = Bytes.index_opt (thaw s) c
let rindex s c = Bytes.rindex (thaw s) c
let rindex_opt s c = Bytes.rindex_opt (thaw s) c
let contains s c = Bytes.contains (thaw s) c
let index_from s i c = Bytes.index_from (thaw s) i c
let index_from_opt s i c = Bytes.index_from_opt (thaw s) i c
let rindex_from s i c = Bytes.rindex_from (thaw s) i c
let rindex_from_opt s i c = Bytes.rindex_from_opt (thaw s) i c
let contains_from s i c = Bytes.contains_from (thaw s) i c
let rcontains_from s i c = Bytes.rcontains_from (thaw s) i c
let to_seq s = Bytes.to_seq (thaw s)
let to_seqi s = Bytes.to_seqi (thaw s)
let is_valid_utf_8 s = Bytes.is_valid_utf_8 (thaw s)
let is_valid_utf_16be s = Bytes.is_valid_utf_16be (thaw s)
let is_valid_utf_16le s = Bytes.is_valid_utf_16le (thaw s)
let get_utf_8_uchar s i = Bytes.get_utf_8_uchar (thaw s) i
let get_utf_16be_uchar s i = Bytes.get_utf_16be_uchar (thaw s) i
let get_utf_16le_uchar s i = Bytes.get_utf_16le_uchar (thaw s) i
let get_uint8 s i = Bytes.get_uint8 (thaw s) i
let get_int8 s i = Bytes.get_int8 (thaw s) i
let get_uint16_ne s i = Bytes.get_uint16_ne (thaw s) i
let get_uint16_be s i = Bytes.get_uint16_be (thaw s) i
let get_uint16_le s i = Bytes.get_uint16_le (thaw s) i
let get_int16_ne s i = Bytes.get_int16_ne (thaw s) i
let get_int16_be s i = Bytes.get_int16_be (thaw s) i
let get_int16_le s i = Bytes.get_int16_le (thaw s) i
let get_int32_ne s i = Bytes.get_int32_ne (thaw s) i
let get_int32_be s i = Bytes.get_int32_be (thaw s) i
let get_int32_le s i = Bytes.get_int32_le (thaw s) i
let get_int64_ne s i = Bytes.get_int64_ne (thaw s) i
let get_int64_be s i = Bytes.get_int64_be (thaw s) i
let get_int64_le s i = Bytes.get_int64_le (thaw s) i
