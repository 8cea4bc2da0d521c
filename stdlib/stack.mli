(** Mutable stacks: last in, first out. *)

type !'a t

exception Empty
(** An element was asked of an empty stack. *)

val create : unit -> 'a t
(** An empty stack. *)

val push : 'a -> 'a t -> unit
(** Puts an element on top. *)

val pop : 'a t -> 'a
(** Removes and gives the top element; raises [Empty]. *)

val pop_opt : 'a t -> 'a option
(** Removes and gives the top element, if any. *)

val drop : 'a t -> unit
(** Removes the top element; raises [Empty]. *)

val top : 'a t -> 'a
(** The top element; raises [Empty]. *)

val top_opt : 'a t -> 'a option
(** The top element, if any. *)

val clear : 'a t -> unit
(** Removes every element. *)

val copy : 'a t -> 'a t
(** A new stack with the same elements. *)

val iter : ('a -> unit) -> 'a t -> unit
(** Calls a function on each element, from the top. *)

val fold : ('acc -> 'a -> 'acc) -> 'acc -> 'a t -> 'acc
(** Accumulates over the elements, from the top. *)

val to_seq : 'a t -> 'a Seq.t
(** The present elements from the top, on demand. *)

val add_seq : 'a t -> 'a Seq.t -> unit
(** Pushes each element of a sequence. *)

val of_seq : 'a Seq.t -> 'a t
(** A new stack onto which a sequence has been pushed. *)

val is_empty : 'a t -> bool
(** Whether there are no elements. *)

val length : 'a t -> int
(** The number of elements. *)
