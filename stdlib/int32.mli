(** Boxed integers of 32 bits, which wrap around. *)

type t = int32

val zero : int32
(** 0. *)

val one : int32
(** 1. *)

val minus_one : int32
(** -1. *)

external neg : int32 -> int32 = "%int32_neg"
(** Negation. *)

external add : int32 -> int32 -> int32 = "%int32_add"
(** Addition. *)

external sub : int32 -> int32 -> int32 = "%int32_sub"
(** Subtraction. *)

external mul : int32 -> int32 -> int32 = "%int32_mul"
(** Multiplication. *)

external div : int32 -> int32 -> int32 = "%int32_div"
(** Division, rounding towards zero; raises [Division_by_zero]. *)

external rem : int32 -> int32 -> int32 = "%int32_mod"
(** The remainder of [div], with the sign of the dividend. *)

val succ : int32 -> int32
(** Adds one. *)

val pred : int32 -> int32
(** Subtracts one. *)

val abs : int32 -> int32
(** The magnitude; [abs min_int] is [min_int]. *)

val max_int : int32
(** The greatest value. *)

val min_int : int32
(** The least value. *)

external logand : int32 -> int32 -> int32 = "%int32_and"
(** Bitwise and. *)

external logor : int32 -> int32 -> int32 = "%int32_or"
(** Bitwise or. *)

external logxor : int32 -> int32 -> int32 = "%int32_xor"
(** Bitwise exclusive or. *)

val lognot : int32 -> int32
(** Bitwise complement. *)

external shift_left : int32 -> int -> int32 = "%int32_lsl"
(** Shifts left. *)

external shift_right : int32 -> int -> int32 = "%int32_asr"
(** Shifts right, keeping the sign. *)

external shift_right_logical : int32 -> int -> int32 = "%int32_lsr"
(** Shifts right, filling with zeros. *)

external of_float : float -> int32
  = "caml_int32_of_float" "caml_int32_of_float_unboxed" [@@unboxed] [@@noalloc]
(** Rounds towards zero; the result is arbitrary if it does not fit. *)

external to_float : int32 -> float
  = "caml_int32_to_float" "caml_int32_to_float_unboxed" [@@unboxed] [@@noalloc]
(** The nearest float. *)

val to_string : int32 -> string
(** Writes in decimal. *)

val compare : t -> t -> int
(** The numeric order: -1, 0 or 1. *)

val equal : t -> t -> bool
(** Whether the two are the same. *)

val min : t -> t -> t
(** The lesser of two. *)

val max : t -> t -> t
(** The greater of two. *)

val seeded_hash : int -> t -> int
(** [Hashtbl.seeded_hash] at this type. *)

val hash : t -> int
(** [Hashtbl.hash] at this type. *)

val unsigned_div : int32 -> int32 -> int32
(** Like [div], reading both as unsigned. *)

val unsigned_rem : int32 -> int32 -> int32
(** Like [rem], reading both as unsigned. *)

val unsigned_compare : t -> t -> int
(** Like [compare], reading both as unsigned. *)

external of_int : int -> int32 = "%int32_of_int"
(** Converts an [int], keeping its low 32 bits. *)

external to_int : int32 -> int = "%int32_to_int"
(** Converts to an [int]. *)

val unsigned_to_int : int32 -> int option
(** The value read as unsigned, if an [int] can hold it. *)

external of_string : string -> int32 = "caml_int32_of_string"
(** Reads an integer literal without its suffix; raises [Failure]. *)

val of_string_opt : string -> int32 option
(** Reads an integer literal without its suffix, if it is one. *)

external bits_of_float : float -> int32
  = "caml_int32_bits_of_float" "caml_int32_bits_of_float_unboxed" [@@unboxed] [@@noalloc]
(** The IEEE 754 encoding, in single precision. *)

external float_of_bits : int32 -> float
  = "caml_int32_float_of_bits" "caml_int32_float_of_bits_unboxed" [@@unboxed] [@@noalloc]
(** The inverse of [bits_of_float]. *)
