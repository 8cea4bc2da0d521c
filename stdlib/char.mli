(** Characters, which are bytes. *)

type t = char

external code : char -> int = "%identity"
(** A character's code. *)

val chr : int -> char
(** The character with this code; raises [Invalid_argument] outside 0 to 255. *)

val escaped : char -> string
(** The character as it is written between single quotes. *)

val lowercase_ascii : char -> char
(** Turns [A] to [Z] into [a] to [z]. *)

val uppercase_ascii : char -> char
(** Turns [a] to [z] into [A] to [Z]. *)

val compare : t -> t -> int
(** The difference of the codes. *)

external unsafe_chr : int -> char = "%identity"
(** [chr] without the check of the range. *)

val equal : t -> t -> bool
(** Whether the two are the same. *)

val seeded_hash : int -> t -> int
(** [Hashtbl.seeded_hash] at this type. *)

val hash : t -> int
(** [Hashtbl.hash] at this type. *)
