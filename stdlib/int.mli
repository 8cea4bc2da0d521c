(** Integers of 63 bits, which wrap around. *)

type t = int

val zero : int
(** 0. *)

val one : int
(** 1. *)

val minus_one : int
(** -1. *)

external neg : int -> int = "%negint"
(** Negation. *)

external add : int -> int -> int = "%addint"
(** Addition. *)

external sub : int -> int -> int = "%subint"
(** Subtraction. *)

external mul : int -> int -> int = "%mulint"
(** Multiplication. *)

external div : int -> int -> int = "%divint"
(** Division, rounding towards zero; raises [Division_by_zero]. *)

external rem : int -> int -> int = "%modint"
(** The remainder of [div], with the sign of the dividend. *)

external succ : int -> int = "%succint"
(** Adds one. *)

external pred : int -> int = "%predint"
(** Subtracts one. *)

val abs : int -> int
(** The magnitude; [abs min_int] is [min_int]. *)

val max_int : int
(** The greatest value. *)

val min_int : int
(** The least value. *)

external logand : int -> int -> int = "%andint"
(** Bitwise and. *)

external logor : int -> int -> int = "%orint"
(** Bitwise or. *)

external logxor : int -> int -> int = "%xorint"
(** Bitwise exclusive or. *)

val lognot : int -> int
(** Bitwise complement. *)

external shift_left : int -> int -> int = "%lslint"
(** Shifts left. *)

external shift_right : int -> int -> int = "%asrint"
(** Shifts right, keeping the sign. *)

external shift_right_logical : int -> int -> int = "%lsrint"
(** Shifts right, filling with zeros. *)

val equal : int -> int -> bool
(** Whether the two are the same. *)

val compare : int -> int -> int
(** The numeric order: -1, 0 or 1. *)

val min : int -> int -> int
(** The lesser of two. *)

val max : int -> int -> int
(** The greater of two. *)

external to_float : int -> float = "%floatofint"
(** The nearest float. *)

external of_float : float -> int = "%intoffloat"
(** Rounds towards zero; the result is arbitrary if it does not fit. *)

val to_string : int -> string
(** Writes in decimal. *)

val seeded_hash : int -> int -> int
(** [Hashtbl.seeded_hash] at this type. *)

val hash : int -> int
(** [Hashtbl.hash] at this type. *)
