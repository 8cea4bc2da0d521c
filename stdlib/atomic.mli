(** Cells whose operations are indivisible. *)

type !'a t

val make : 'a -> 'a t
(** A new cell. *)

val make_contended : 'a -> 'a t
(** The same, in memory of its own, so that domains which use cells nearby do not slow one another down. *)

val get : 'a t -> 'a
(** A cell's contents. *)

val set : 'a t -> 'a -> unit
(** Replaces a cell's contents. *)

val exchange : 'a t -> 'a -> 'a
(** Replaces a cell's contents, and gives the old ones. *)

val compare_and_set : 'a t -> 'a -> 'a -> bool
(** Replaces the contents if they are physically the expected value, and says if it did. *)

val fetch_and_add : int t -> int -> int
(** Adds to a cell, and gives its old contents. *)

val incr : int t -> unit
(** Adds one to a cell. *)

val decr : int t -> unit
(** Subtracts one from a cell. *)
