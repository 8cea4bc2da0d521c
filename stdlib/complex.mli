(** Complex numbers. *)

type t = { re : float; im : float }

val i : t
(** The imaginary unit. *)

val conj : t -> t
(** The conjugate. *)

val inv : t -> t
(** The reciprocal. *)

val sqrt : t -> t
(** The square root whose real part is not negative. *)

val norm2 : t -> float
(** The square of [norm]. *)

val norm : t -> float
(** The distance from zero. *)

val arg : t -> float
(** The angle from the positive real axis, from -pi to pi. *)

val polar : float -> float -> t
(** The number with this [norm] and [arg]. *)

val zero : t
(** 0. *)

val one : t
(** 1. *)

val neg : t -> t
(** Negation. *)

val add : t -> t -> t
(** Addition. *)

val sub : t -> t -> t
(** Subtraction. *)

val mul : t -> t -> t
(** Multiplication. *)

val div : t -> t -> t
(** Division. *)

val exp : t -> t
(** The exponential. *)

val log : t -> t
(** The natural logarithm. *)

val pow : t -> t -> t
(** Raises to a power. *)
