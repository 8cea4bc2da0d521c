(** Counters of permits. *)

(** Semaphores with any number of permits. *)
module Counting : sig
  type t

  val make : int -> t
  (** A semaphore with this many permits; raises [Invalid_argument] if that is negative. *)

  val release : t -> unit
  (** Adds a permit. *)

  val acquire : t -> unit
  (** Takes a permit, after waiting for one if there is none. *)

  val try_acquire : t -> bool
  (** Takes a permit if there is one, and says if it did. *)

  val get_value : t -> int
  (** The number of permits. *)
end

(** Semaphores with at most one permit. *)
module Binary : sig
  type t

  val make : bool -> t
  (** A semaphore with a permit, or without. *)

  val release : t -> unit
  (** Makes the permit available. *)

  val acquire : t -> unit
  (** Takes a permit, after waiting for one if there is none. *)

  val try_acquire : t -> bool
  (** Takes a permit if there is one, and says if it did. *)
end
