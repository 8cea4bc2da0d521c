(** The type with one value. *)

type t = unit = ()

val equal : t -> t -> bool
(** Always true. *)

val compare : t -> t -> int
(** Always 0. *)

val to_string : t -> string
(** Always ["()"]. *)
