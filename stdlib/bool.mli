(** Truth values. *)

type t = bool = false | true

val equal : bool -> bool -> bool
(** Whether the two are the same. *)

val compare : bool -> bool -> int
(** An order in which [false] comes first. *)

val to_int : bool -> int
(** 0 for [false] and 1 for [true]. *)

val to_float : bool -> float
(** 0 for [false] and 1 for [true]. *)

val to_string : bool -> string
(** ["true"] or ["false"]. *)

val seeded_hash : int -> bool -> int
(** [Hashtbl.seeded_hash] at this type. *)

val hash : bool -> int
(** [Hashtbl.hash] at this type. *)

val not : bool -> bool
(** Negation. *)

external ( && ) : bool -> bool -> bool = "%sequand"
(** Conjunction; evaluates the right side only if the left is true. *)

external ( || ) : bool -> bool -> bool = "%sequor"
(** Disjunction; evaluates the right side only if the left is false. *)
