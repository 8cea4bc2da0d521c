(** Condition variables, on which nothing can wait in a program with one thread. *)

type t

val create : unit -> t
(** A new variable. *)

val wait : t -> Mutex.t -> unit
(** Raises [Sys_error], since the wait could never end. *)

val signal : t -> unit
(** Wakes one waiter, of which there is none. *)

val broadcast : t -> unit
(** Wakes every waiter, of which there is none. *)
