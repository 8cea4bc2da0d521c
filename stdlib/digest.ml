module type S = sig
  type t = string

  val hash_length : int
  val compare : t -> t -> int
  val equal : t -> t -> bool
  val string : string -> t
  val bytes : bytes -> t
  val substring : string -> int -> int -> t
  val subbytes : bytes -> int -> int -> t
  val channel : in_channel -> int -> t
  val file : string -> t
  val output : out_channel -> t -> unit
  val input : in_channel -> t
  val to_hex : t -> string
  val of_hex : string -> t
end

external md5 : string -> int -> int -> string = "caml_md5_string"
external md5_channel : in_channel -> int -> string = "caml_md5_chan"
external blake2 : int -> string -> int -> int -> string = "caml_blake2_substring"
external blake2_channel : int -> in_channel -> int -> string = "caml_blake2_channel"

let nibble = function
  | '0' .. '9' as c -> Char.code c - Char.code '0'
  | ('a' .. 'f' | 'A' .. 'F') as c -> 9 + (Char.code c land 7)
  | _ -> invalid_arg "Digest.of_hex"

module Make (Hash : sig
  val hash_length : int
  val range : string -> int -> int -> string
  val channel : in_channel -> int -> string
end) =
struct
  include Hash

  type t = string

  let compare = String.compare
  let equal = String.equal
  let string s = range s 0 (String.length s)
  let bytes b = string (Bytes.unsafe_to_string b)

  let checked caller s pos len =
    if pos < 0 || len < 0 || pos > String.length s - len then invalid_arg caller else range s pos len

  let substring s pos len = checked "Digest.substring" s pos len
  let subbytes b pos len = checked "Digest.subbytes" (Bytes.unsafe_to_string b) pos len
  let output = output_string
  let input ic = really_input_string ic hash_length

  let file name =
    let ic = open_in_bin name in
    Fun.protect ~finally:(fun () -> close_in_noerr ic) (fun () -> channel ic (-1))

  let to_hex digest =
    if String.length digest <> hash_length then invalid_arg "Digest.to_hex";
    let digit i = (Char.code digest.[i / 2] lsr if i land 1 = 0 then 4 else 0) land 15 in
    String.init (2 * hash_length) (fun i -> "0123456789abcdef".[digit i])

  let of_hex hex =
    if String.length hex <> 2 * hash_length then invalid_arg "Digest.of_hex";
    String.init hash_length (fun i -> Char.chr ((16 * nibble hex.[2 * i]) + nibble hex.[(2 * i) + 1]))
end

module Blake2 (Size : sig
  val hash_length : int
end) =
Make (struct
  include Size

  let range s pos len = blake2 hash_length s pos len
  let channel ic len = blake2_channel hash_length ic len
end)

module BLAKE128 = Blake2 (struct let hash_length = 16 end)
module BLAKE256 = Blake2 (struct let hash_length = 32 end)
module BLAKE512 = Blake2 (struct let hash_length = 64 end)

module MD5 = Make (struct
  let hash_length = 16
  let range = md5
  let channel = md5_channel
end)

include MD5

let of_hex hex = if String.length hex = 32 then of_hex hex else invalid_arg "Digest.from_hex"
let from_hex = of_hex
