(** Functions on functions. *)

external id : 'a -> 'a = "%identity"
(** Gives its argument. *)

val const : 'a -> 'b -> 'a
(** Gives its first argument. *)

val compose : ('b -> 'c) -> ('a -> 'b) -> 'a -> 'c
(** [compose f g x] is [f (g x)]. *)

val flip : ('a -> 'b -> 'c) -> 'b -> 'a -> 'c
(** Swaps a function's two arguments. *)

val negate : ('a -> bool) -> 'a -> bool
(** The opposite of a test. *)

val protect : finally:(unit -> unit) -> (unit -> 'a) -> 'a
(** Runs a function, and then [finally], whether the function returns or raises. *)

exception Finally_raised of exn
(** The [finally] of [protect] raised this exception. *)
