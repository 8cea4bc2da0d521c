(** Domains, which run in parallel and share one heap. *)

type !'a t
(** Another domain, and the type of its result. *)

val spawn : (unit -> 'a) -> 'a t
(** Starts a domain; raises [Failure] if too many are running, which is 128 by default. *)

val join : 'a t -> 'a
(** Waits for a domain's result, or raises the exception that ended it. *)

type id = private int
(** A number that no other domain ever has. *)

val get_id : 'a t -> id
(** A domain's number. *)

val self : unit -> id
(** The calling domain's number. *)

val before_first_spawn : (unit -> unit) -> unit
(** Adds an action to run before the program's first [spawn]; raises [Invalid_argument] after that. *)

val at_exit : (unit -> unit) -> unit
(** Adds an action to run when the calling domain ends. The latest runs first, and all before those of
    [Stdlib.at_exit]. *)

val cpu_relax : unit -> unit
(** Tells the processor that the caller is waiting in a loop. *)

val is_main_domain : unit -> bool
(** Whether the caller is the domain that the program started with. *)

val recommended_domain_count : unit -> int
(** The number of processors that the program may use. *)

val self_index : unit -> int
(** A small number that no other running domain has. *)

(** Variables with a value for each domain. *)
module DLS : sig
  type 'a key

  val new_key : ?split_from_parent:('a -> 'a) -> (unit -> 'a) -> 'a key
  (** A variable whose value in a domain is computed when it is first read there, or else by [split_from_parent] when
      the domain is spawned. *)

  val get : 'a key -> 'a
  (** A variable's value in the calling domain. *)

  val set : 'a key -> 'a -> unit
  (** Replaces that value. *)
end
