(** Locks. *)

type t

val create : unit -> t
(** A lock that is free. *)

val lock : t -> unit
(** Takes a lock; raises [Sys_error] if it is held. *)

val try_lock : t -> bool
(** Takes a lock if it is free, and says if it did. *)

val unlock : t -> unit
(** Frees a lock; raises [Sys_error] if it is not held. *)

val protect : t -> (unit -> 'a) -> 'a
(** Runs a function while holding a lock, which is freed even if the function raises. *)
