(** Units of parallelism. A program has one, its main domain. *)

type !'a t
(** Another domain, and the type of its result. *)

val spawn : (unit -> 'a) -> 'a t
[@@alert unsupported "pannier runs programs on one domain."]
(** Would start a domain. *)

val join : 'a t -> 'a
(** Waits for a domain's result. *)

type id = private int
(** A domain's number. *)

val get_id : 'a t -> id
(** A domain's number. *)

val self : unit -> id
(** The number of the main domain. *)

val before_first_spawn : (unit -> unit) -> unit
(** Does nothing, since no domain is ever spawned. *)

val at_exit : (unit -> unit) -> unit
(** Adds an action to run when the domain ends, before those of [Stdlib.at_exit]. *)

val cpu_relax : unit -> unit
(** Does nothing. *)

val is_main_domain : unit -> bool
(** True. *)

val recommended_domain_count : unit -> int
(** 1. *)

val self_index : unit -> int
(** 0. *)

(** Variables with a value for each domain. *)
module DLS : sig
  type 'a key

  val new_key : ?split_from_parent:('a -> 'a) -> (unit -> 'a) -> 'a key
  (** A variable whose first value is computed when it is first read. *)

  val get : 'a key -> 'a
  (** A variable's value. *)

  val set : 'a key -> 'a -> unit
  (** Replaces a variable's value. *)
end
