(** Environments of the type checker. Programs have no type checker, so there is nothing to look up in one. *)

type t

val empty : t
(** The one environment. *)

val initial : t
(** The same. *)
