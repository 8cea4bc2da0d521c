(** Floating-point numbers, in IEEE 754 double precision. *)

type t = float
type fpclass = Stdlib.fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

external div : float -> float -> float = "%divfloat"
(** Division. *)

external fma : float -> float -> float -> float
  = "caml_fma_float" "caml_fma" [@@unboxed] [@@noalloc]
(** [x *. y +. z], rounded once. *)

external rem : float -> float -> float = "caml_fmod_float" "fmod" [@@unboxed] [@@noalloc]
(** The remainder of a division that rounds towards zero. *)

val succ : float -> float
(** The next float upwards. *)

val pred : float -> float
(** The next float downwards. *)

external abs : float -> float = "%absfloat"
(** The magnitude. *)

val signaling_nan : float
(** A not-a-number that signals when it is used. *)

val quiet_nan : float
(** Another name for [nan]. *)

val pi : float
(** The ratio of a circle's circumference to its diameter. *)

val epsilon : float
(** The gap between 1 and the next float. *)

val is_finite : float -> bool
(** Whether it is neither infinite nor [nan]. *)

val is_infinite : float -> bool
(** Whether it is one of the infinities. *)

val is_nan : float -> bool
(** Whether it is not a number. *)

val is_integer : float -> bool
(** Whether it is a whole number. *)

external of_int : int -> float = "%floatofint"
(** The float nearest to an integer. *)

external to_int : float -> int = "%intoffloat"
(** Rounds towards zero; the result is arbitrary if it does not fit. *)

external of_string : string -> float = "caml_float_of_string"
(** Reads a decimal or hexadecimal float; raises [Failure]. *)

val of_string_opt : string -> float option
(** Reads a decimal or hexadecimal float, if it is one. *)

val to_string : float -> string
(** Writes up to twelve significant digits. *)

external pow : float -> float -> float = "caml_power_float" "pow" [@@unboxed] [@@noalloc]
(** Raises to a power. *)

external cbrt : float -> float = "caml_cbrt_float" "caml_cbrt" [@@unboxed] [@@noalloc]
(** The cube root. *)

external exp2 : float -> float = "caml_exp2_float" "caml_exp2" [@@unboxed] [@@noalloc]
(** Two to this power. *)

external log2 : float -> float = "caml_log2_float" "caml_log2" [@@unboxed] [@@noalloc]
(** The logarithm in base 2. *)

external erf : float -> float = "caml_erf_float" "caml_erf" [@@unboxed] [@@noalloc]
(** The error function. *)

external erfc : float -> float = "caml_erfc_float" "caml_erfc" [@@unboxed] [@@noalloc]
(** [1. -. erf x], accurate for large [x]. *)

external trunc : float -> float = "caml_trunc_float" "caml_trunc" [@@unboxed] [@@noalloc]
(** Rounds towards zero, to a whole number. *)

external round : float -> float = "caml_round_float" "caml_round" [@@unboxed] [@@noalloc]
(** Rounds to the nearest whole number, and halves away from zero. *)

external next_after : float -> float -> float
  = "caml_nextafter_float" "caml_nextafter" [@@unboxed] [@@noalloc]
(** The float next to the first, in the direction of the second. *)

external copy_sign : float -> float -> float
  = "caml_copysign_float" "caml_copysign" [@@unboxed] [@@noalloc]
(** The first argument's magnitude with the second's sign. *)

external sign_bit : (float [@unboxed]) -> bool = "caml_signbit_float" "caml_signbit" [@@noalloc]
(** Whether the sign is negative, as it is for [-0.]. *)

val compare : t -> t -> int
(** A total order, in which [nan] equals itself and is least. *)

val equal : t -> t -> bool
(** Whether [compare] gives 0. *)

val min : t -> t -> t
(** The lesser of two, or [nan] if either is; [-0.] is below [0.]. *)

val max : float -> float -> float
(** The greater of two, or [nan] if either is; [-0.] is below [0.]. *)

val min_max : float -> float -> float * float
(** [min] and [max]. *)

val min_num : t -> t -> t
(** Like [min], but ignores one [nan]. *)

val max_num : t -> t -> t
(** Like [max], but ignores one [nan]. *)

val min_max_num : float -> float -> float * float
(** [min_num] and [max_num]. *)

val zero : float
(** 0. *)

val one : float
(** 1. *)

val minus_one : float
(** -1. *)

external neg : float -> float = "%negfloat"
(** Negation. *)

external add : float -> float -> float = "%addfloat"
(** Addition. *)

external sub : float -> float -> float = "%subfloat"
(** Subtraction. *)

external mul : float -> float -> float = "%mulfloat"
(** Multiplication. *)

val infinity : float
(** Above every finite float. *)

val neg_infinity : float
(** Below every finite float. *)

val nan : float
(** A quiet not-a-number. *)

val max_float : float
(** The greatest finite float. *)

val min_float : float
(** The least positive normal float. *)

external classify_float : (float [@unboxed]) -> fpclass
  = "caml_classify_float" "caml_classify_float_unboxed" [@@noalloc]
(** A float's kind. *)

external sqrt : float -> float = "caml_sqrt_float" "sqrt" [@@unboxed] [@@noalloc]
(** The square root. *)

external exp : float -> float = "caml_exp_float" "exp" [@@unboxed] [@@noalloc]
(** The exponential. *)

external log : float -> float = "caml_log_float" "log" [@@unboxed] [@@noalloc]
(** The natural logarithm. *)

external log10 : float -> float = "caml_log10_float" "log10" [@@unboxed] [@@noalloc]
(** The logarithm in base 10. *)

external expm1 : float -> float = "caml_expm1_float" "caml_expm1" [@@unboxed] [@@noalloc]
(** [exp x -. 1.], accurate near zero. *)

external log1p : float -> float = "caml_log1p_float" "caml_log1p" [@@unboxed] [@@noalloc]
(** [log (1. +. x)], accurate near zero. *)

external cos : float -> float = "caml_cos_float" "cos" [@@unboxed] [@@noalloc]
(** The cosine of an angle in radians. *)

external sin : float -> float = "caml_sin_float" "sin" [@@unboxed] [@@noalloc]
(** The sine of an angle in radians. *)

external tan : float -> float = "caml_tan_float" "tan" [@@unboxed] [@@noalloc]
(** The tangent of an angle in radians. *)

external acos : float -> float = "caml_acos_float" "acos" [@@unboxed] [@@noalloc]
(** The inverse of [cos]. *)

external asin : float -> float = "caml_asin_float" "asin" [@@unboxed] [@@noalloc]
(** The inverse of [sin]. *)

external atan : float -> float = "caml_atan_float" "atan" [@@unboxed] [@@noalloc]
(** The inverse of [tan]. *)

external atan2 : float -> float -> float = "caml_atan2_float" "atan2" [@@unboxed] [@@noalloc]
(** [atan2 y x] is the angle of the point [(x, y)]. *)

external hypot : float -> float -> float = "caml_hypot_float" "caml_hypot" [@@unboxed] [@@noalloc]
(** The distance of a point from the origin. *)

external cosh : float -> float = "caml_cosh_float" "cosh" [@@unboxed] [@@noalloc]
(** The hyperbolic cosine. *)

external sinh : float -> float = "caml_sinh_float" "sinh" [@@unboxed] [@@noalloc]
(** The hyperbolic sine. *)

external tanh : float -> float = "caml_tanh_float" "tanh" [@@unboxed] [@@noalloc]
(** The hyperbolic tangent. *)

external acosh : float -> float = "caml_acosh_float" "caml_acosh" [@@unboxed] [@@noalloc]
(** The inverse of [cosh]. *)

external asinh : float -> float = "caml_asinh_float" "caml_asinh" [@@unboxed] [@@noalloc]
(** The inverse of [sinh]. *)

external atanh : float -> float = "caml_atanh_float" "caml_atanh" [@@unboxed] [@@noalloc]
(** The inverse of [tanh]. *)

external ceil : float -> float = "caml_ceil_float" "ceil" [@@unboxed] [@@noalloc]
(** Rounds up to a whole number. *)

external floor : float -> float = "caml_floor_float" "floor" [@@unboxed] [@@noalloc]
(** Rounds down to a whole number. *)

external frexp : float -> float * int = "caml_frexp_float"
(** Splits into a fraction, of magnitude from 0.5 up to 1, and a power of two. *)

external ldexp : (float [@unboxed]) -> (int [@untagged]) -> (float [@unboxed])
  = "caml_ldexp_float" "caml_ldexp_float_unboxed" [@@noalloc]
(** Multiplies by a power of two. *)

external modf : float -> float * float = "caml_modf_float"
(** Splits into the fractional part and the whole part. *)

val seeded_hash : int -> t -> int
(** [Hashtbl.seeded_hash] at this type. *)

val hash : t -> int
(** [Hashtbl.hash] at this type. *)

(** Arrays of unboxed floats. *)
module Array : sig
  type t = floatarray

  val mem : float -> t -> bool
  (** Whether some element is [equal] to this one. *)

  val mem_ieee : float -> t -> bool
  (** Like [mem], but [nan] matches nothing. *)

  val map_to_array : (float -> 'a) -> t -> 'a array
  (** Like [map], to an ordinary array. *)

  val map_from_array : ('a -> float) -> 'a array -> t
  (** Like [map], from an ordinary array. *)

  val length : t -> int
  (** The number of elements. *)

  val get : t -> int -> float
  (** The element at an index from 0. *)

  val set : t -> int -> float -> unit
  (** Replaces the element at an index from 0. *)

  val make : int -> float -> t
  (** An array of this length that holds one value throughout. *)

  val create : int -> t
  (** An array of this length whose floats are arbitrary. *)

  val init : int -> (int -> float) -> t
  (** The array of [f 0] to [f (n - 1)], computed in that order. *)

  val make_matrix : int -> int -> float -> t array
  (** [make_matrix rows columns x] is an array of distinct rows that hold [x] throughout. *)

  val init_matrix : int -> int -> (int -> int -> float) -> t array
  (** Like [make_matrix], with [f row column] in each place. *)

  val append : t -> t -> t
  (** A new array with the elements of both. *)

  val concat : t list -> t
  (** A new array with the elements of all. *)

  val sub : t -> int -> int -> t
  (** [sub a pos len] copies [len] elements from [pos]. *)

  val copy : t -> t
  (** A new array with the same elements. *)

  val fill : t -> int -> int -> float -> unit
  (** [fill a pos len x] stores [x] in [len] places from [pos]. *)

  val blit : t -> int -> t -> int -> int -> unit
  (** [blit src src_pos dst dst_pos len] copies a range, correctly even if the two overlap. *)

  val to_list : t -> float list
  (** The elements as a list. *)

  val of_list : float list -> t
  (** A list's elements as an array. *)

  val iter : (float -> unit) -> t -> unit
  (** Calls a function on each element, first to last. *)

  val iteri : (int -> float -> unit) -> t -> unit
  (** Like [iter], with each element's index. *)

  val map : (float -> float) -> t -> t
  (** The images of the elements, computed first to last. *)

  val map_inplace : (float -> float) -> t -> unit
  (** Replaces each element by its image. *)

  val mapi : (int -> float -> float) -> t -> t
  (** Like [map], with each element's index. *)

  val mapi_inplace : (int -> float -> float) -> t -> unit
  (** Like [map_inplace], with each element's index. *)

  val fold_left : ('acc -> float -> 'acc) -> 'acc -> t -> 'acc
  (** Accumulates over the elements, first to last. *)

  val fold_right : (float -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  (** Accumulates over the elements, last to first. *)

  val iter2 : (float -> float -> unit) -> t -> t -> unit
  (** Like [iter], over pairs of elements. *)

  val map2 : (float -> float -> float) -> t -> t -> t
  (** Like [map], over pairs of elements. *)

  val for_all : (float -> bool) -> t -> bool
  (** Whether every element passes a test. *)

  val exists : (float -> bool) -> t -> bool
  (** Whether some element passes a test. *)

  val find_opt : (float -> bool) -> t -> float option
  (** The first element that passes a test, if any. *)

  val find_index : (float -> bool) -> t -> int option
  (** The index of the first element that passes a test, if any. *)

  val find_map : (float -> 'a option) -> t -> 'a option
  (** The first image that is not [None]. *)

  val find_mapi : (int -> float -> 'a option) -> t -> 'a option
  (** Like [find_map], with each element's index. *)

  val sort : (float -> float -> int) -> t -> unit
  (** Sorts upwards in place, in constant space. Equal elements may change order. *)

  val stable_sort : (float -> float -> int) -> t -> unit
  (** Sorts upwards in place, keeping the order of equal elements. *)

  val fast_sort : (float -> float -> int) -> t -> unit
  (** Another name for [stable_sort]. *)

  val shuffle : rand:(int -> int) -> t -> unit
  (** Permutes at random; [rand n] must give a number from 0 to [n - 1]. *)

  val to_seq : t -> float Seq.t
  (** The elements, on demand. *)

  val to_seqi : t -> (int * float) Seq.t
  (** The indices and elements, on demand. *)

  val of_seq : float Seq.t -> t
  (** Collects a sequence. *)

  external unsafe_get : t -> int -> float = "%floatarray_unsafe_get"
  (** [get] without the check of the index. *)

  external unsafe_set : t -> int -> float -> unit = "%floatarray_unsafe_set"
  (** [set] without the check of the index. *)
end

(** [Array], with labelled arguments. *)
module ArrayLabels : sig
  type t = floatarray

  val length : t -> int
  (** The number of elements. *)

  val get : t -> int -> float
  (** The element at an index from 0. *)

  val set : t -> int -> float -> unit
  (** Replaces the element at an index from 0. *)

  val make : int -> float -> t
  (** An array of this length that holds one value throughout. *)

  val create : int -> t
  (** An array of this length whose floats are arbitrary. *)

  val init : int -> f:(int -> float) -> t
  (** The array of [f 0] to [f (n - 1)], computed in that order. *)

  val make_matrix : dimx:int -> dimy:int -> float -> t array
  (** [make_matrix rows columns x] is an array of distinct rows that hold [x] throughout. *)

  val init_matrix : dimx:int -> dimy:int -> f:(int -> int -> float) -> t array
  (** Like [make_matrix], with [f row column] in each place. *)

  val append : t -> t -> t
  (** A new array with the elements of both. *)

  val concat : t list -> t
  (** A new array with the elements of all. *)

  val sub : t -> pos:int -> len:int -> t
  (** [sub a pos len] copies [len] elements from [pos]. *)

  val copy : t -> t
  (** A new array with the same elements. *)

  val fill : t -> pos:int -> len:int -> float -> unit
  (** [fill a pos len x] stores [x] in [len] places from [pos]. *)

  val blit : src:t -> src_pos:int -> dst:t -> dst_pos:int -> len:int -> unit
  (** [blit src src_pos dst dst_pos len] copies a range, correctly even if the two overlap. *)

  val to_list : t -> float list
  (** The elements as a list. *)

  val of_list : float list -> t
  (** A list's elements as an array. *)

  val iter : f:(float -> unit) -> t -> unit
  (** Calls a function on each element, first to last. *)

  val iteri : f:(int -> float -> unit) -> t -> unit
  (** Like [iter], with each element's index. *)

  val map : f:(float -> float) -> t -> t
  (** The images of the elements, computed first to last. *)

  val map_inplace : f:(float -> float) -> t -> unit
  (** Replaces each element by its image. *)

  val mapi : f:(int -> float -> float) -> t -> t
  (** Like [map], with each element's index. *)

  val mapi_inplace : f:(int -> float -> float) -> t -> unit
  (** Like [map_inplace], with each element's index. *)

  val fold_left : f:('acc -> float -> 'acc) -> init:'acc -> t -> 'acc
  (** Accumulates over the elements, first to last. *)

  val fold_right : f:(float -> 'acc -> 'acc) -> t -> init:'acc -> 'acc
  (** Accumulates over the elements, last to first. *)

  val iter2 : f:(float -> float -> unit) -> t -> t -> unit
  (** Like [iter], over pairs of elements. *)

  val map2 : f:(float -> float -> float) -> t -> t -> t
  (** Like [map], over pairs of elements. *)

  val for_all : f:(float -> bool) -> t -> bool
  (** Whether every element passes a test. *)

  val exists : f:(float -> bool) -> t -> bool
  (** Whether some element passes a test. *)

  val mem : float -> set:t -> bool
  (** Whether some element is [equal] to this one. *)

  val mem_ieee : float -> set:t -> bool
  (** Like [mem], but [nan] matches nothing. *)

  val find_opt : f:(float -> bool) -> t -> float option
  (** The first element that passes a test, if any. *)

  val find_index : f:(float -> bool) -> t -> int option
  (** The index of the first element that passes a test, if any. *)

  val find_map : f:(float -> 'a option) -> t -> 'a option
  (** The first image that is not [None]. *)

  val find_mapi : f:(int -> float -> 'a option) -> t -> 'a option
  (** Like [find_map], with each element's index. *)

  val sort : cmp:(float -> float -> int) -> t -> unit
  (** Sorts upwards in place, in constant space. Equal elements may change order. *)

  val stable_sort : cmp:(float -> float -> int) -> t -> unit
  (** Sorts upwards in place, keeping the order of equal elements. *)

  val fast_sort : cmp:(float -> float -> int) -> t -> unit
  (** Another name for [stable_sort]. *)

  val shuffle : rand:(int -> int) -> t -> unit
  (** Permutes at random; [rand n] must give a number from 0 to [n - 1]. *)

  val to_seq : t -> float Seq.t
  (** The elements, on demand. *)

  val to_seqi : t -> (int * float) Seq.t
  (** The indices and elements, on demand. *)

  val of_seq : float Seq.t -> t
  (** Collects a sequence. *)

  val map_to_array : f:(float -> 'a) -> t -> 'a array
  (** Like [map], to an ordinary array. *)

  val map_from_array : f:('a -> float) -> 'a array -> t
  (** Like [map], from an ordinary array. *)

  external unsafe_get : t -> int -> float = "%floatarray_unsafe_get"
  (** [get] without the check of the index. *)

  external unsafe_set : t -> int -> float -> unit = "%floatarray_unsafe_set"
  (** [set] without the check of the index. *)
end
