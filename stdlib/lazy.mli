(** Computations that run at most once, when their result is first needed. *)

type 'a t = 'a CamlinternalLazy.t

exception Undefined
(** A computation needed its own result. *)

external force : 'a t -> 'a = "%lazy_force"
(** The result, computed now if it has not been. An exception is remembered too. *)

val map : ('a -> 'b) -> 'a t -> 'b t
(** Suspends a function of the result. *)

val is_val : 'a t -> bool
(** Whether the result has been computed. *)

val from_val : 'a -> 'a t
(** A computation that has already finished. *)

val map_val : ('a -> 'b) -> 'a t -> 'b t
(** Like [map], but runs the function now if the result is ready. *)

val from_fun : (unit -> 'a) -> 'a t
(** Suspends a call. *)

val force_val : 'a t -> 'a
(** Like [force], but an exception leaves the computation undefined. *)
