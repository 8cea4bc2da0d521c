(** Unicode scalar values: the code points other than surrogates. *)

type t [@@immediate]

val min : t
(** U+0000. *)

val max : t
(** U+10FFFF. *)

val bom : t
(** U+FEFF, the byte-order mark. *)

val rep : t
(** U+FFFD, the replacement character. *)

val succ : t -> t
(** The next scalar value; raises [Invalid_argument] on [max]. *)

val pred : t -> t
(** The previous scalar value; raises [Invalid_argument] on [min]. *)

val is_valid : int -> bool
(** Whether a number is a scalar value. *)

val of_int : int -> t
(** The scalar value with this number; raises [Invalid_argument] if there is none. *)

val unsafe_of_int : int -> t
(** [of_int] without the check. *)

val to_int : t -> int
(** The code point. *)

val is_char : t -> bool
(** Whether it is in Latin-1. *)

val of_char : char -> t
(** Reads a character as Latin-1. *)

val to_char : t -> char
(** The Latin-1 character; raises [Invalid_argument] if there is none. *)

val unsafe_to_char : t -> char
(** [to_char] without the check. *)

val compare : t -> t -> int
(** The order of code points. *)

val equal : t -> t -> bool
(** Whether the two are the same. *)

val seeded_hash : int -> t -> int
(** [Hashtbl.seeded_hash] at this type. *)

val hash : t -> int
(** [Hashtbl.hash] at this type. *)

type utf_decode [@@immediate]
(** The outcome of decoding one character. *)

val utf_decode_is_valid : utf_decode -> bool
(** Whether the bytes were well formed. *)

val utf_decode_uchar : utf_decode -> t
(** The character, or [rep] if the bytes were ill formed. *)

val utf_decode_length : utf_decode -> int
(** How many bytes were consumed. *)

val utf_decode : int -> t -> utf_decode
(** A success, from its length and character. *)

val utf_decode_invalid : int -> utf_decode
(** A failure, from its length. *)

val utf_8_byte_length : t -> int
(** The number of bytes in the UTF-8 encoding. *)

val utf_16_byte_length : t -> int
(** The number of bytes in the UTF-16 encoding. *)
