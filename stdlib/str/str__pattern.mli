(** The syntax of regular expressions. *)

type set = string
(** For each of the 256 bytes, ['\001'] if it is a member. *)

type t =
  | Byte of char
  | One of set
  | Sequence of t list
  | Either of t * t
  | Optional of t
  | Repeat of t  (** Zero or more times, as many as possible. *)
  | Group of int * t
  | Same_as of int
  | Line_start
  | Line_end
  | Word_boundary

val mem : set -> char -> bool
(** Whether a byte is in a set. *)

val singleton : char -> set
(** The set of one byte. *)

val union : set -> set -> set
(** The bytes of either set. *)

val parse : fold:bool -> string -> t * int
(** A pattern and its number of groups, counting the whole. With [fold], letters match in either case. *)
