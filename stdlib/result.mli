(** Answers, or the reasons that there are none. *)

type ('a, 'e) t = ('a, 'e) result = Ok of 'a | Error of 'e

val ok : 'a -> ('a, 'e) result
(** Wraps in [Ok]. *)

val error : 'e -> ('a, 'e) result
(** Wraps in [Error]. *)

val value : ('a, 'e) result -> default:'a -> 'a
(** The answer, or a default. *)

val get_ok : ('a, 'e) result -> 'a
(** The answer; raises [Invalid_argument] on an error. *)

val get_error : ('a, 'e) result -> 'e
(** The error; raises [Invalid_argument] on an answer. *)

val bind : ('a, 'e) result -> ('a -> ('b, 'e) result) -> ('b, 'e) result
(** Passes the answer, if any, to a function that may fail. *)

val join : (('a, 'e) result, 'e) result -> ('a, 'e) result
(** Removes one level of [Ok]. *)

val map : ('a -> 'b) -> ('a, 'e) result -> ('b, 'e) result
(** Transforms the answer. *)

val map_error : ('e -> 'f) -> ('a, 'e) result -> ('a, 'f) result
(** Transforms the error. *)

val fold : ok:('a -> 'c) -> error:('e -> 'c) -> ('a, 'e) result -> 'c
(** Applies the function for the case that is present. *)

val iter : ('a -> unit) -> ('a, 'e) result -> unit
(** Calls a function on the answer, if any. *)

val iter_error : ('e -> unit) -> ('a, 'e) result -> unit
(** Calls a function on the error, if any. *)

val is_ok : ('a, 'e) result -> bool
(** Whether it is an [Ok]. *)

val is_error : ('a, 'e) result -> bool
(** Whether it is an [Error]. *)

val equal :
  ok:('a -> 'a -> bool) -> error:('e -> 'e -> bool) -> ('a, 'e) result -> ('a, 'e) result -> bool
(** Whether both are of one case and equal there. *)

val compare :
  ok:('a -> 'a -> int) -> error:('e -> 'e -> int) -> ('a, 'e) result -> ('a, 'e) result -> int
(** An order in which every [Ok] precedes every [Error]. *)

val to_option : ('a, 'e) result -> 'a option
(** The answer, if any. *)

val to_list : ('a, 'e) result -> 'a list
(** A list of the answer, if any. *)

val to_seq : ('a, 'e) result -> 'a Seq.t
(** A sequence of the answer, if any. *)
