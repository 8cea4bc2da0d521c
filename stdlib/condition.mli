(** Condition variables, on which threads wait for a change to what a mutex guards. *)

type t

val create : unit -> t
(** A new variable. *)

val wait : t -> Mutex.t -> unit
(** Frees the mutex, sleeps until it is woken, and takes the mutex again. It may also wake for no reason. *)

val signal : t -> unit
(** Wakes one waiter, if there is any. *)

val broadcast : t -> unit
(** Wakes every waiter. *)
