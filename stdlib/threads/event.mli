(** Synchronous communication between threads, as in Reppy's Concurrent ML. *)

type 'a channel
(** A place where a sender and a receiver meet. It holds no values. *)

val new_channel : unit -> 'a channel
(** A new channel. *)

type +'a event
(** A communication that has not been tried yet, and the type of its result. *)

val send : 'a channel -> 'a -> unit event
(** Hands a value to a receiver. *)

val receive : 'a channel -> 'a event
(** Takes a value from a sender. *)

val always : 'a -> 'a event
(** Happens at once, with this result. *)

val choose : 'a event list -> 'a event
(** Exactly one of these. *)

val wrap : 'a event -> ('a -> 'b) -> 'b event
(** Applies a function to the result. *)

val wrap_abort : 'a event -> (unit -> unit) -> 'a event
(** Calls a function if the event is offered and not chosen. *)

val guard : (unit -> 'a event) -> 'a event
(** Computes the event each time that it is offered. *)

val sync : 'a event -> 'a
(** Offers an event, and waits until it happens. *)

val select : 'a event list -> 'a
(** [sync] of [choose]. *)

val poll : 'a event -> 'a option
(** Makes an event happen only if it can without waiting. *)
