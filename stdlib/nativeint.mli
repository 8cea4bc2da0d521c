(** Boxed integers as wide as an address, which wrap around. *)

type t = nativeint

val zero : nativeint
(** 0. *)

val one : nativeint
(** 1. *)

val minus_one : nativeint
(** -1. *)

external neg : nativeint -> nativeint = "%nativeint_neg"
(** Negation. *)

external add : nativeint -> nativeint -> nativeint = "%nativeint_add"
(** Addition. *)

external sub : nativeint -> nativeint -> nativeint = "%nativeint_sub"
(** Subtraction. *)

external mul : nativeint -> nativeint -> nativeint = "%nativeint_mul"
(** Multiplication. *)

external div : nativeint -> nativeint -> nativeint = "%nativeint_div"
(** Division, rounding towards zero; raises [Division_by_zero]. *)

external rem : nativeint -> nativeint -> nativeint = "%nativeint_mod"
(** The remainder of [div], with the sign of the dividend. *)

val succ : nativeint -> nativeint
(** Adds one. *)

val pred : nativeint -> nativeint
(** Subtracts one. *)

val abs : nativeint -> nativeint
(** The magnitude; [abs min_int] is [min_int]. *)

val max_int : nativeint
(** The greatest value. *)

val min_int : nativeint
(** The least value. *)

external logand : nativeint -> nativeint -> nativeint = "%nativeint_and"
(** Bitwise and. *)

external logor : nativeint -> nativeint -> nativeint = "%nativeint_or"
(** Bitwise or. *)

external logxor : nativeint -> nativeint -> nativeint = "%nativeint_xor"
(** Bitwise exclusive or. *)

val lognot : nativeint -> nativeint
(** Bitwise complement. *)

external shift_left : nativeint -> int -> nativeint = "%nativeint_lsl"
(** Shifts left. *)

external shift_right : nativeint -> int -> nativeint = "%nativeint_asr"
(** Shifts right, keeping the sign. *)

external shift_right_logical : nativeint -> int -> nativeint = "%nativeint_lsr"
(** Shifts right, filling with zeros. *)

external of_float : float -> nativeint
  = "caml_nativeint_of_float" "caml_nativeint_of_float_unboxed" [@@unboxed] [@@noalloc]
(** Rounds towards zero; the result is arbitrary if it does not fit. *)

external to_float : nativeint -> float
  = "caml_nativeint_to_float" "caml_nativeint_to_float_unboxed" [@@unboxed] [@@noalloc]
(** The nearest float. *)

val to_string : nativeint -> string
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

val unsigned_div : nativeint -> nativeint -> nativeint
(** Like [div], reading both as unsigned. *)

val unsigned_rem : nativeint -> nativeint -> nativeint
(** Like [rem], reading both as unsigned. *)

val unsigned_compare : t -> t -> int
(** Like [compare], reading both as unsigned. *)

external of_int : int -> nativeint = "%nativeint_of_int"
(** Converts an [int]. *)

external to_int : nativeint -> int = "%nativeint_to_int"
(** Converts to an [int], dropping the top bit. *)

val unsigned_to_int : nativeint -> int option
(** The value read as unsigned, if an [int] can hold it. *)

external of_string : string -> nativeint = "caml_nativeint_of_string"
(** Reads an integer literal without its suffix; raises [Failure]. *)

val of_string_opt : string -> nativeint option
(** Reads an integer literal without its suffix, if it is one. *)

external of_int32 : int32 -> nativeint = "%nativeint_of_int32"
(** Widens, keeping the sign. *)

external to_int32 : nativeint -> int32 = "%nativeint_to_int32"
(** The low 32 bits. *)

val size : int
(** The number of bits. *)
