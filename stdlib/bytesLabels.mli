(** [Bytes], with labelled arguments. *)

type t = bytes

external length : bytes -> int = "%bytes_length"
(** The number of bytes. *)

external get : bytes -> int -> char = "%bytes_safe_get"
(** The character at an index from 0. *)

external set : bytes -> int -> char -> unit = "%bytes_safe_set"
(** Replaces the character at an index from 0. *)

external create : int -> bytes = "caml_create_bytes"
(** A sequence of this length whose contents are arbitrary. *)

val make : int -> char -> bytes
(** This many copies of a character. *)

val init : int -> f:(int -> char) -> bytes
(** The characters [f 0] to [f (n - 1)], computed in that order. *)

val empty : bytes
(** No characters. *)

val copy : bytes -> bytes
(** A new sequence with the same contents. *)

val of_string : string -> bytes
(** A mutable copy of a string. *)

val to_string : bytes -> string
(** An immutable copy. *)

val sub : bytes -> pos:int -> len:int -> bytes
(** [sub s pos len] copies [len] characters from [pos]. *)

val sub_string : bytes -> pos:int -> len:int -> string
(** Like [sub], giving a string. *)

val extend : bytes -> left:int -> right:int -> bytes
(** [extend b left right] copies with room added at each end, or cut off if negative. *)

val fill : bytes -> pos:int -> len:int -> char -> unit
(** [fill b pos len c] stores [c] in [len] places from [pos]. *)

val blit : src:bytes -> src_pos:int -> dst:bytes -> dst_pos:int -> len:int -> unit
(** [blit src src_pos dst dst_pos len] copies a range, correctly even if the two overlap. *)

val blit_string : src:string -> src_pos:int -> dst:bytes -> dst_pos:int -> len:int -> unit
(** Like [blit], from a string. *)

val concat : sep:bytes -> bytes list -> bytes
(** Joins a list, with a separator between neighbours. *)

val cat : bytes -> bytes -> bytes
(** Joins two. *)

val iter : f:(char -> unit) -> bytes -> unit
(** Calls a function on each character, first to last. *)

val iteri : f:(int -> char -> unit) -> bytes -> unit
(** Like [iter], with each character's index. *)

val map : f:(char -> char) -> bytes -> bytes
(** The images of the characters, computed first to last. *)

val mapi : f:(int -> char -> char) -> bytes -> bytes
(** Like [map], with each character's index. *)

val fold_left : f:('acc -> char -> 'acc) -> init:'acc -> bytes -> 'acc
(** Accumulates over the characters, first to last. *)

val fold_right : f:(char -> 'acc -> 'acc) -> bytes -> init:'acc -> 'acc
(** Accumulates over the characters, last to first. *)

val for_all : f:(char -> bool) -> bytes -> bool
(** Whether every character passes a test. *)

val exists : f:(char -> bool) -> bytes -> bool
(** Whether some character passes a test. *)

val trim : bytes -> bytes
(** Drops spaces, tabs, form feeds and line ends from both ends. *)

val escaped : bytes -> bytes
(** The text as it is written between double quotes. *)

val index : bytes -> char -> int
(** The first index of a character; raises [Not_found]. *)

val index_opt : bytes -> char -> int option
(** The first index of a character, if any. *)

val rindex : bytes -> char -> int
(** The last index of a character; raises [Not_found]. *)

val rindex_opt : bytes -> char -> int option
(** The last index of a character, if any. *)

val index_from : bytes -> int -> char -> int
(** Like [index], starting at an index. *)

val index_from_opt : bytes -> int -> char -> int option
(** Like [index_opt], starting at an index. *)

val rindex_from : bytes -> int -> char -> int
(** Like [rindex], going back from an index. *)

val rindex_from_opt : bytes -> int -> char -> int option
(** Like [rindex_opt], going back from an index. *)

val contains : bytes -> char -> bool
(** Whether a character occurs. *)

val contains_from : bytes -> int -> char -> bool
(** Whether a character occurs at an index or after it. *)

val rcontains_from : bytes -> int -> char -> bool
(** Whether a character occurs at an index or before it. *)

val uppercase_ascii : bytes -> bytes
(** Puts the ASCII letters in upper case. *)

val lowercase_ascii : bytes -> bytes
(** Puts the ASCII letters in lower case. *)

val capitalize_ascii : bytes -> bytes
(** Puts a leading ASCII letter in upper case. *)

val uncapitalize_ascii : bytes -> bytes
(** Puts a leading ASCII letter in lower case. *)

val compare : t -> t -> int
(** Lexicographic order by character code: -1, 0 or 1. *)

val equal : t -> t -> bool
(** Whether the contents are the same. *)

val starts_with : prefix:bytes -> bytes -> bool
(** Whether it begins with [prefix]. *)

val ends_with : suffix:bytes -> bytes -> bool
(** Whether it ends with [suffix]. *)

val unsafe_to_string : bytes -> string
(** The same block as a string; it must not change afterwards. *)

val unsafe_of_string : string -> bytes
(** The same block as bytes; it must not change if the string is shared. *)

val split_on_char : sep:char -> bytes -> bytes list
(** The parts between the occurrences of a separator, empty ones included. *)

val to_seq : t -> char Seq.t
(** The characters, on demand. *)

val to_seqi : t -> (int * char) Seq.t
(** The indices and characters, on demand. *)

val of_seq : char Seq.t -> t
(** Collects a sequence. *)

val get_utf_8_uchar : t -> int -> Uchar.utf_decode
(** Decodes one character of UTF-8 at an index. *)

val set_utf_8_uchar : t -> int -> Uchar.t -> int
(** Encodes in UTF-8 at an index and counts the bytes; 0 means that they do not fit. *)

val is_valid_utf_8 : t -> bool
(** Whether the whole is well-formed UTF-8. *)

val get_utf_16be_uchar : t -> int -> Uchar.utf_decode
(** Decodes one character of UTF-16BE at an index. *)

val set_utf_16be_uchar : t -> int -> Uchar.t -> int
(** Encodes in UTF-16BE at an index and counts the bytes; 0 means that they do not fit. *)

val is_valid_utf_16be : t -> bool
(** Whether the whole is well-formed UTF-16BE. *)

val get_utf_16le_uchar : t -> int -> Uchar.utf_decode
(** Decodes one character of UTF-16LE at an index. *)

val set_utf_16le_uchar : t -> int -> Uchar.t -> int
(** Encodes in UTF-16LE at an index and counts the bytes; 0 means that they do not fit. *)

val is_valid_utf_16le : t -> bool
(** Whether the whole is well-formed UTF-16LE. *)

val get_uint8 : bytes -> int -> int
(** Reads an unsigned 8-bit integer. *)

val get_int8 : bytes -> int -> int
(** Reads a signed 8-bit integer. *)

val get_uint16_ne : bytes -> int -> int
(** Reads an unsigned 16-bit integer in native byte order. *)

val get_uint16_be : bytes -> int -> int
(** Reads an unsigned 16-bit integer, most significant byte first. *)

val get_uint16_le : bytes -> int -> int
(** Reads an unsigned 16-bit integer, least significant byte first. *)

val get_int16_ne : bytes -> int -> int
(** Reads a signed 16-bit integer in native byte order. *)

val get_int16_be : bytes -> int -> int
(** Reads a signed 16-bit integer, most significant byte first. *)

val get_int16_le : bytes -> int -> int
(** Reads a signed 16-bit integer, least significant byte first. *)

val get_int32_ne : bytes -> int -> int32
(** Reads a signed 32-bit integer in native byte order. *)

val get_int32_be : bytes -> int -> int32
(** Reads a signed 32-bit integer, most significant byte first. *)

val get_int32_le : bytes -> int -> int32
(** Reads a signed 32-bit integer, least significant byte first. *)

val get_int64_ne : bytes -> int -> int64
(** Reads a signed 64-bit integer in native byte order. *)

val get_int64_be : bytes -> int -> int64
(** Reads a signed 64-bit integer, most significant byte first. *)

val get_int64_le : bytes -> int -> int64
(** Reads a signed 64-bit integer, least significant byte first. *)

val set_uint8 : bytes -> int -> int -> unit
(** Writes an unsigned 8-bit integer. *)

val set_int8 : bytes -> int -> int -> unit
(** Writes a signed 8-bit integer. *)

val set_uint16_ne : bytes -> int -> int -> unit
(** Writes an unsigned 16-bit integer in native byte order. *)

val set_uint16_be : bytes -> int -> int -> unit
(** Writes an unsigned 16-bit integer, most significant byte first. *)

val set_uint16_le : bytes -> int -> int -> unit
(** Writes an unsigned 16-bit integer, least significant byte first. *)

val set_int16_ne : bytes -> int -> int -> unit
(** Writes a signed 16-bit integer in native byte order. *)

val set_int16_be : bytes -> int -> int -> unit
(** Writes a signed 16-bit integer, most significant byte first. *)

val set_int16_le : bytes -> int -> int -> unit
(** Writes a signed 16-bit integer, least significant byte first. *)

val set_int32_ne : bytes -> int -> int32 -> unit
(** Writes a signed 32-bit integer in native byte order. *)

val set_int32_be : bytes -> int -> int32 -> unit
(** Writes a signed 32-bit integer, most significant byte first. *)

val set_int32_le : bytes -> int -> int32 -> unit
(** Writes a signed 32-bit integer, least significant byte first. *)

val set_int64_ne : bytes -> int -> int64 -> unit
(** Writes a signed 64-bit integer in native byte order. *)

val set_int64_be : bytes -> int -> int64 -> unit
(** Writes a signed 64-bit integer, most significant byte first. *)

val set_int64_le : bytes -> int -> int64 -> unit
(** Writes a signed 64-bit integer, least significant byte first. *)

external unsafe_get : bytes -> int -> char = "%bytes_unsafe_get"
(** [get] without the check of the index. *)

external unsafe_set : bytes -> int -> char -> unit = "%bytes_unsafe_set"
(** [set] without the check of the index. *)

external unsafe_blit : src:bytes -> src_pos:int -> dst:bytes -> dst_pos:int -> len:int -> unit
  = "caml_blit_bytes" [@@noalloc]
(** [blit] without the check of the ranges. *)

external unsafe_blit_string :
  src:string -> src_pos:int -> dst:bytes -> dst_pos:int -> len:int -> unit
  = "caml_blit_string" [@@noalloc]
(** [blit_string] without the check of the ranges. *)

external unsafe_fill : bytes -> pos:int -> len:int -> char -> unit = "caml_fill_bytes" [@@noalloc]
(** [fill] without the check of the range. *)

val unsafe_escape : bytes -> bytes
(** Like [escaped], but gives its argument if nothing needs an escape. *)
