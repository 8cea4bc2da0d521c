(** Boxed integers of 64 bits, which wrap around. *)

type t = int64

val zero : int64
(** 0. *)

val one : int64
(** 1. *)

val minus_one : int64
(** -1. *)

external neg : int64 -> int64 = "%int64_neg"
(** Negation. *)

external add : int64 -> int64 -> int64 = "%int64_add"
(** Addition. *)

external sub : int64 -> int64 -> int64 = "%int64_sub"
(** Subtraction. *)

external mul : int64 -> int64 -> int64 = "%int64_mul"
(** Multiplication. *)

external div : int64 -> int64 -> int64 = "%int64_div"
(** Division, rounding towards zero; raises [Division_by_zero]. *)

external rem : int64 -> int64 -> int64 = "%int64_mod"
(** The remainder of [div], with the sign of the dividend. *)

val succ : int64 -> int64
(** Adds one. *)

val pred : int64 -> int64
(** Subtracts one. *)

val abs : int64 -> int64
(** The magnitude; [abs min_int] is [min_int]. *)

val max_int : int64
(** The greatest value. *)

val min_int : int64
(** The least value. *)

external logand : int64 -> int64 -> int64 = "%int64_and"
(** Bitwise and. *)

external logor : int64 -> int64 -> int64 = "%int64_or"
(** Bitwise or. *)

external logxor : int64 -> int64 -> int64 = "%int64_xor"
(** Bitwise exclusive or. *)

val lognot : int64 -> int64
(** Bitwise complement. *)

external shift_left : int64 -> int -> int64 = "%int64_lsl"
(** Shifts left. *)

external shift_right : int64 -> int -> int64 = "%int64_asr"
(** Shifts right, keeping the sign. *)

external shift_right_logical : int64 -> int -> int64 = "%int64_lsr"
(** Shifts right, filling with zeros. *)

external of_float : float -> int64
  = "caml_int64_of_float" "caml_int64_of_float_unboxed" [@@unboxed] [@@noalloc]
(** Rounds towards zero; the result is arbitrary if it does not fit. *)

external to_float : int64 -> float
  = "caml_int64_to_float" "caml_int64_to_float_unboxed" [@@unboxed] [@@noalloc]
(** The nearest float. *)

val to_string : int64 -> string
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

val unsigned_div : int64 -> int64 -> int64
(** Like [div], reading both as unsigned. *)

val unsigned_rem : int64 -> int64 -> int64
(** Like [rem], reading both as unsigned. *)

val unsigned_compare : t -> t -> int
(** Like [compare], reading both as unsigned. *)

external of_int : int -> int64 = "%int64_of_int"
(** Converts an [int]. *)

external to_int : int64 -> int = "%int64_to_int"
(** Converts to an [int], dropping the top bit. *)

val unsigned_to_int : int64 -> int option
(** The value read as unsigned, if an [int] can hold it. *)

external of_string : string -> int64 = "caml_int64_of_string"
(** Reads an integer literal without its suffix; raises [Failure]. *)

val of_string_opt : string -> int64 option
(** Reads an integer literal without its suffix, if it is one. *)

external of_int32 : int32 -> int64 = "%int64_of_int32"
(** Widens, keeping the sign. *)

external to_int32 : int64 -> int32 = "%int64_to_int32"
(** The low 32 bits. *)

external of_nativeint : nativeint -> int64 = "%int64_of_nativeint"
(** Converts a [nativeint]. *)

external to_nativeint : int64 -> nativeint = "%int64_to_nativeint"
(** Converts to a [nativeint]. *)

external bits_of_float : float -> int64
  = "caml_int64_bits_of_float" "caml_int64_bits_of_float_unboxed" [@@unboxed] [@@noalloc]
(** The IEEE 754 encoding, in double precision. *)

external float_of_bits : int64 -> float
  = "caml_int64_float_of_bits" "caml_int64_float_of_bits_unboxed" [@@unboxed] [@@noalloc]
(** The inverse of [bits_of_float]. *)
