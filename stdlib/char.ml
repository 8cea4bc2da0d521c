type t = char

external code : char -> int = "%identity"
external unsafe_chr : int -> char = "%identity"
external create : int -> bytes = "caml_create_bytes"
external put : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external freeze : bytes -> string = "%bytes_to_string"
external format_int : string -> int -> string = "caml_format_int"

let chr n = if n land -256 = 0 then unsafe_chr n else invalid_arg "Char.chr"

let escaped = function
  | '\\' -> {|\\|}
  | '\'' -> {|\'|}
  | '\b' -> {|\b|}
  | '\t' -> {|\t|}
  | '\n' -> {|\n|}
  | '\r' -> {|\r|}
  | ' ' .. '~' as c ->
    let alone = create 1 in
    put alone 0 c;
    freeze alone
  | c -> "\\" ^ format_int "%03d" (code c)

let other_case c = unsafe_chr (code c lxor 0x20)
let lowercase_ascii c = if c >= 'A' && c <= 'Z' then other_case c else c
let uppercase_ascii c = if c >= 'a' && c <= 'z' then other_case c else c
let compare a b = code a - code b
let equal (a : char) b = a = b
let seeded_hash = Hashing.seeded_hash
let hash = Hashing.hash
