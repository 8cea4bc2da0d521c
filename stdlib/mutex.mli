(** Locks. *)

type t

val create : unit -> t
(** A lock that is free. *)

val lock : t -> unit
(** Waits for a lock and takes it; raises [Sys_error] if the calling thread holds it. *)

val try_lock : t -> bool
(** Takes a lock if it is free, and says if it did. *)

val unlock : t -> unit
(** Frees a lock; raises [Sys_error] if the calling thread does not hold it. *)

val protect : t -> (unit -> 'a) -> 'a
(** Runs a function while holding a lock, which is freed even if the function raises. *)
