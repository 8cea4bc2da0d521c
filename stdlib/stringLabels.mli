(** [String], with labelled arguments. *)

type t = string

val make : int -> char -> string
(** This many copies of a character. *)

val init : int -> f:(int -> char) -> string
(** The characters [f 0] to [f (n - 1)], computed in that order. *)

val empty : string
(** No characters. *)

external length : string -> int = "%string_length"
(** The number of bytes. *)

external get : string -> int -> char = "%string_safe_get"
(** The character at an index from 0. *)

val of_bytes : bytes -> string
(** An immutable copy of bytes. *)

val to_bytes : string -> bytes
(** A mutable copy. *)

val blit : src:string -> src_pos:int -> dst:bytes -> dst_pos:int -> len:int -> unit
(** [blit src src_pos dst dst_pos len] copies a range into bytes. *)

val concat : sep:string -> string list -> string
(** Joins a list, with a separator between neighbours. *)

val cat : string -> string -> string
(** Joins two. *)

val equal : t -> t -> bool
(** Whether the contents are the same. *)

val compare : t -> t -> int
(** Lexicographic order by character code: -1, 0 or 1. *)

val starts_with : prefix:string -> string -> bool
(** Whether it begins with [prefix]. *)

val ends_with : suffix:string -> string -> bool
(** Whether it ends with [suffix]. *)

val contains_from : string -> int -> char -> bool
(** Whether a character occurs at an index or after it. *)

val rcontains_from : string -> int -> char -> bool
(** Whether a character occurs at an index or before it. *)

val contains : string -> char -> bool
(** Whether a character occurs. *)

val sub : string -> pos:int -> len:int -> string
(** [sub s pos len] copies [len] characters from [pos]. *)

val split_on_char : sep:char -> string -> string list
(** The parts between the occurrences of a separator, empty ones included. *)

val map : f:(char -> char) -> string -> string
(** The images of the characters, computed first to last. *)

val mapi : f:(int -> char -> char) -> string -> string
(** Like [map], with each character's index. *)

val fold_left : f:('acc -> char -> 'acc) -> init:'acc -> string -> 'acc
(** Accumulates over the characters, first to last. *)

val fold_right : f:(char -> 'acc -> 'acc) -> string -> init:'acc -> 'acc
(** Accumulates over the characters, last to first. *)

val for_all : f:(char -> bool) -> string -> bool
(** Whether every character passes a test. *)

val exists : f:(char -> bool) -> string -> bool
(** Whether some character passes a test. *)

val trim : string -> string
(** Drops spaces, tabs, form feeds and line ends from both ends. *)

val escaped : string -> string
(** The text as it is written between double quotes. *)

val uppercase_ascii : string -> string
(** Puts the ASCII letters in upper case. *)

val lowercase_ascii : string -> string
(** Puts the ASCII letters in lower case. *)

val capitalize_ascii : string -> string
(** Puts a leading ASCII letter in upper case. *)

val uncapitalize_ascii : string -> string
(** Puts a leading ASCII letter in lower case. *)

val iter : f:(char -> unit) -> string -> unit
(** Calls a function on each character, first to last. *)

val iteri : f:(int -> char -> unit) -> string -> unit
(** Like [iter], with each character's index. *)

val index_from : string -> int -> char -> int
(** Like [index], starting at an index. *)

val index_from_opt : string -> int -> char -> int option
(** Like [index_opt], starting at an index. *)

val rindex_from : string -> int -> char -> int
(** Like [rindex], going back from an index. *)

val rindex_from_opt : string -> int -> char -> int option
(** Like [rindex_opt], going back from an index. *)

val index : string -> char -> int
(** The first index of a character; raises [Not_found]. *)

val index_opt : string -> char -> int option
(** The first index of a character, if any. *)

val rindex : string -> char -> int
(** The last index of a character; raises [Not_found]. *)

val rindex_opt : string -> char -> int option
(** The last index of a character, if any. *)

val to_seq : t -> char Seq.t
(** The characters, on demand. *)

val to_seqi : t -> (int * char) Seq.t
(** The indices and characters, on demand. *)

val of_seq : char Seq.t -> t
(** Collects a sequence. *)

val get_utf_8_uchar : t -> int -> Uchar.utf_decode
(** Decodes one character of UTF-8 at an index. *)

val is_valid_utf_8 : t -> bool
(** Whether the whole is well-formed UTF-8. *)

val get_utf_16be_uchar : t -> int -> Uchar.utf_decode
(** Decodes one character of UTF-16BE at an index. *)

val is_valid_utf_16be : t -> bool
(** Whether the whole is well-formed UTF-16BE. *)

val get_utf_16le_uchar : t -> int -> Uchar.utf_decode
(** Decodes one character of UTF-16LE at an index. *)

val is_valid_utf_16le : t -> bool
(** Whether the whole is well-formed UTF-16LE. *)

val get_uint8 : string -> int -> int
(** Reads an unsigned 8-bit integer. *)

val get_int8 : string -> int -> int
(** Reads a signed 8-bit integer. *)

val get_uint16_ne : string -> int -> int
(** Reads an unsigned 16-bit integer in native byte order. *)

val get_uint16_be : string -> int -> int
(** Reads an unsigned 16-bit integer, most significant byte first. *)

val get_uint16_le : string -> int -> int
(** Reads an unsigned 16-bit integer, least significant byte first. *)

val get_int16_ne : string -> int -> int
(** Reads a signed 16-bit integer in native byte order. *)

val get_int16_be : string -> int -> int
(** Reads a signed 16-bit integer, most significant byte first. *)

val get_int16_le : string -> int -> int
(** Reads a signed 16-bit integer, least significant byte first. *)

val get_int32_ne : string -> int -> int32
(** Reads a signed 32-bit integer in native byte order. *)

val hash : t -> int
(** [Hashtbl.hash] at this type. *)

val seeded_hash : int -> t -> int
(** [Hashtbl.seeded_hash] at this type. *)

val get_int32_be : string -> int -> int32
(** Reads a signed 32-bit integer, most significant byte first. *)

val get_int32_le : string -> int -> int32
(** Reads a signed 32-bit integer, least significant byte first. *)

val get_int64_ne : string -> int -> int64
(** Reads a signed 64-bit integer in native byte order. *)

val get_int64_be : string -> int -> int64
(** Reads a signed 64-bit integer, most significant byte first. *)

val get_int64_le : string -> int -> int64
(** Reads a signed 64-bit integer, least significant byte first. *)

external unsafe_get : string -> int -> char = "%string_unsafe_get"
(** [get] without the check of the index. *)

external unsafe_blit : src:string -> src_pos:int -> dst:bytes -> dst_pos:int -> len:int -> unit
  = "caml_blit_string" [@@noalloc]
(** [blit] without the check of the ranges. *)
