(** A value of one of two types, neither of which means failure. *)

type ('a, 'b) t = Left of 'a | Right of 'b

val left : 'a -> ('a, 'b) t
(** Wraps in [Left]. *)

val right : 'b -> ('a, 'b) t
(** Wraps in [Right]. *)

val is_left : ('a, 'b) t -> bool
(** Whether it is a [Left]. *)

val is_right : ('a, 'b) t -> bool
(** Whether it is a [Right]. *)

val find_left : ('a, 'b) t -> 'a option
(** The contents of a [Left]. *)

val find_right : ('a, 'b) t -> 'b option
(** The contents of a [Right]. *)

val map_left : ('a1 -> 'a2) -> ('a1, 'b) t -> ('a2, 'b) t
(** Transforms the contents of a [Left]. *)

val map_right : ('b1 -> 'b2) -> ('a, 'b1) t -> ('a, 'b2) t
(** Transforms the contents of a [Right]. *)

val map : left:('a1 -> 'a2) -> right:('b1 -> 'b2) -> ('a1, 'b1) t -> ('a2, 'b2) t
(** Transforms the contents of either side. *)

val fold : left:('a -> 'c) -> right:('b -> 'c) -> ('a, 'b) t -> 'c
(** Applies the function for the side that is present. *)

val iter : left:('a -> unit) -> right:('b -> unit) -> ('a, 'b) t -> unit
(** [fold], for effects. *)

val for_all : left:('a -> bool) -> right:('b -> bool) -> ('a, 'b) t -> bool
(** [fold], for tests. *)

val equal : left:('a -> 'a -> bool) -> right:('b -> 'b -> bool) -> ('a, 'b) t -> ('a, 'b) t -> bool
(** Whether both are on one side and equal there. *)

val compare : left:('a -> 'a -> int) -> right:('b -> 'b -> int) -> ('a, 'b) t -> ('a, 'b) t -> int
(** An order in which every [Left] precedes every [Right]. *)
