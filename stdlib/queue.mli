(** Mutable queues: first in, first out. *)

type !'a t

exception Empty
(** An element was asked of an empty queue. *)

val create : unit -> 'a t
(** An empty queue. *)

val add : 'a -> 'a t -> unit
(** Puts an element at the back. *)

val push : 'a -> 'a t -> unit
(** Another name for [add]. *)

val take : 'a t -> 'a
(** Removes and gives the front element; raises [Empty]. *)

val take_opt : 'a t -> 'a option
(** Removes and gives the front element, if any. *)

val pop : 'a t -> 'a
(** Another name for [take]. *)

val peek : 'a t -> 'a
(** The front element; raises [Empty]. *)

val peek_opt : 'a t -> 'a option
(** The front element, if any. *)

val top : 'a t -> 'a
(** Another name for [peek]. *)

val drop : 'a t -> unit
(** Removes the front element; raises [Empty]. *)

val clear : 'a t -> unit
(** Removes every element. *)

val copy : 'a t -> 'a t
(** A new queue with the same elements. *)

val fold : ('acc -> 'a -> 'acc) -> 'acc -> 'a t -> 'acc
(** Accumulates over the elements, first to last. *)

val transfer : 'a t -> 'a t -> unit
(** Moves every element of the first queue to the back of the second. *)

val add_seq : 'a t -> 'a Seq.t -> unit
(** Adds each element of a sequence. *)

val is_empty : 'a t -> bool
(** Whether there are no elements. *)

val length : 'a t -> int
(** The number of elements. *)

val iter : ('a -> unit) -> 'a t -> unit
(** Calls a function on each element, first to last. *)

val to_seq : 'a t -> 'a Seq.t
(** The elements, on demand. *)

val of_seq : 'a Seq.t -> 'a t
(** Collects a sequence. *)
