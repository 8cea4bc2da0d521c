(** Values that may be absent. *)

type 'a t = 'a option = None | Some of 'a

val none : 'a option
(** The absent value. *)

val some : 'a -> 'a option
(** Wraps in [Some]. *)

val value : 'a option -> default:'a -> 'a
(** The contents, or a default. *)

val get : 'a option -> 'a
(** The contents; raises [Invalid_argument] on [None]. *)

val bind : 'a option -> ('a -> 'b option) -> 'b option
(** Passes the contents, if any, to a function that may give none. *)

val join : 'a option option -> 'a option
(** Removes one level of [Some]. *)

val map : ('a -> 'b) -> 'a option -> 'b option
(** Transforms the contents. *)

val fold : none:'a -> some:('b -> 'a) -> 'b option -> 'a
(** [some] of the contents, or else [none]. *)

val iter : ('a -> unit) -> 'a option -> unit
(** Calls a function on the contents, if any. *)

val is_none : 'a option -> bool
(** Whether it is [None]. *)

val is_some : 'a option -> bool
(** Whether it is a [Some]. *)

val equal : ('a -> 'a -> bool) -> 'a option -> 'a option -> bool
(** Whether both are [None], or have equal contents. *)

val compare : ('a -> 'a -> int) -> 'a option -> 'a option -> int
(** An order in which [None] comes first. *)

val to_result : none:'e -> 'a option -> ('a, 'e) result
(** [Ok] of the contents, or else [Error none]. *)

val to_list : 'a option -> 'a list
(** A list of no element or one. *)

val to_seq : 'a option -> 'a Seq.t
(** A sequence of no element or one. *)
