(** Small functions that tools share. *)

exception Fatal_error

val fatal_error : string -> 'a
(** Prints a message on standard error, and raises {!Fatal_error}. *)
