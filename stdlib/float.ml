type t = float
type fpclass = Stdlib.fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

external neg : float -> float = "%negfloat"
external add : float -> float -> float = "%addfloat"
external sub : float -> float -> float = "%subfloat"
external mul : float -> float -> float = "%mulfloat"
external div : float -> float -> float = "%divfloat"
external fma : float -> float -> float -> float
  = "caml_fma_float" "caml_fma" [@@unboxed] [@@noalloc]
external rem : float -> float -> float = "caml_fmod_float" "fmod" [@@unboxed] [@@noalloc]
external abs : float -> float = "%absfloat"
external of_int : int -> float = "%floatofint"
external to_int : float -> int = "%intoffloat"
external of_string : string -> float = "caml_float_of_string"
external classify_float : (float [@unboxed]) -> fpclass
  = "caml_classify_float" "caml_classify_float_unboxed" [@@noalloc]
external pow : float -> float -> float = "caml_power_float" "pow" [@@unboxed] [@@noalloc]
external sqrt : float -> float = "caml_sqrt_float" "sqrt" [@@unboxed] [@@noalloc]
external cbrt : float -> float = "caml_cbrt_float" "caml_cbrt" [@@unboxed] [@@noalloc]
external exp : float -> float = "caml_exp_float" "exp" [@@unboxed] [@@noalloc]
external exp2 : float -> float = "caml_exp2_float" "caml_exp2" [@@unboxed] [@@noalloc]
external log : float -> float = "caml_log_float" "log" [@@unboxed] [@@noalloc]
external log10 : float -> float = "caml_log10_float" "log10" [@@unboxed] [@@noalloc]
external log2 : float -> float = "caml_log2_float" "caml_log2" [@@unboxed] [@@noalloc]
external expm1 : float -> float = "caml_expm1_float" "caml_expm1" [@@unboxed] [@@noalloc]
external log1p : float -> float = "caml_log1p_float" "caml_log1p" [@@unboxed] [@@noalloc]
external cos : float -> float = "caml_cos_float" "cos" [@@unboxed] [@@noalloc]
external sin : float -> float = "caml_sin_float" "sin" [@@unboxed] [@@noalloc]
external tan : float -> float = "caml_tan_float" "tan" [@@unboxed] [@@noalloc]
external acos : float -> float = "caml_acos_float" "acos" [@@unboxed] [@@noalloc]
external asin : float -> float = "caml_asin_float" "asin" [@@unboxed] [@@noalloc]
external atan : float -> float = "caml_atan_float" "atan" [@@unboxed] [@@noalloc]
external atan2 : float -> float -> float = "caml_atan2_float" "atan2" [@@unboxed] [@@noalloc]
external hypot : float -> float -> float = "caml_hypot_float" "caml_hypot" [@@unboxed] [@@noalloc]
external cosh : float -> float = "caml_cosh_float" "cosh" [@@unboxed] [@@noalloc]
external sinh : float -> float = "caml_sinh_float" "sinh" [@@unboxed] [@@noalloc]
external tanh : float -> float = "caml_tanh_float" "tanh" [@@unboxed] [@@noalloc]
external acosh : float -> float = "caml_acosh_float" "caml_acosh" [@@unboxed] [@@noalloc]
external asinh : float -> float = "caml_asinh_float" "caml_asinh" [@@unboxed] [@@noalloc]
external atanh : float -> float = "caml_atanh_float" "caml_atanh" [@@unboxed] [@@noalloc]
external erf : float -> float = "caml_erf_float" "caml_erf" [@@unboxed] [@@noalloc]
external erfc : float -> float = "caml_erfc_float" "caml_erfc" [@@unboxed] [@@noalloc]
external trunc : float -> float = "caml_trunc_float" "caml_trunc" [@@unboxed] [@@noalloc]
external round : float -> float = "caml_round_float" "caml_round" [@@unboxed] [@@noalloc]
external ceil : float -> float = "caml_ceil_float" "ceil" [@@unboxed] [@@noalloc]
external floor : float -> float = "caml_floor_float" "floor" [@@unboxed] [@@noalloc]
external next_after : float -> float -> float
  = "caml_nextafter_float" "caml_nextafter" [@@unboxed] [@@noalloc]
external copy_sign : float -> float -> float
  = "caml_copysign_float" "caml_copysign" [@@unboxed] [@@noalloc]
external sign_bit : (float [@unboxed]) -> bool = "caml_signbit_float" "caml_signbit" [@@noalloc]
external frexp : float -> float * int = "caml_frexp_float"
external ldexp : (float [@unboxed]) -> (int [@untagged]) -> (float [@unboxed])
  = "caml_ldexp_float" "caml_ldexp_float_unboxed" [@@noalloc]
external modf : float -> float * float = "caml_modf_float"
external of_bits : int64 -> float
  = "caml_int64_float_of_bits" "caml_int64_float_of_bits_unboxed" [@@unboxed] [@@noalloc]

let zero = 0.
let one = 1.
let minus_one = -1.
let pi = 3.141592653589793
let infinity = infinity
let neg_infinity = neg_infinity
let nan = nan
let quiet_nan = nan
let signaling_nan = of_bits 0x7FF0_0000_0000_0001L
let max_float = max_float
let min_float = min_float
let epsilon = epsilon_float
let[@inline] succ x = next_after x infinity
let[@inline] pred x = next_after x neg_infinity
let[@inline] is_nan (x : t) = x <> x
let[@inline] is_finite x = abs x < infinity
let[@inline] is_infinite x = abs x = infinity
let[@inline] is_integer x = is_finite x && trunc x = x
let of_string_opt = float_of_string_opt
let to_string = string_of_float
let[@inline] compare (a : t) b = compare a b
let[@inline] equal a b = compare a b = 0
let seeded_hash = Hashing.seeded_hash
let hash = Hashing.hash

(* Like [( < )], except that the negative zero is below the positive one. *)
let[@inline] below (a : t) b = a < b || (a = b && sign_bit a && not (sign_bit b))
let[@inline] min a b = if is_nan a || below a b then a else b
let[@inline] max a b = if is_nan a || below b a then a else b
let[@inline] min_num a b = if is_nan b || below a b then a else b
let[@inline] max_num a b = if is_nan b || below b a then a else b
let[@inline] min_max a b = if is_nan a || is_nan b then (nan, nan) else (min a b, max a b)
let[@inline] min_max_num a b = (min_num a b, max_num a b)

(* A [floatarray] is laid out as a [float array] is. Functions that only move elements come from
   [Array]; those that hand elements to a function are written here, where their type is known. *)
module Array = struct
  type t = floatarray

  external create : int -> floatarray = "caml_floatarray_create"
  external length : floatarray -> int = "%floatarray_length"
  external get : floatarray -> int -> float = "%floatarray_safe_get"
  external set : floatarray -> int -> float -> unit = "%floatarray_safe_set"
  external unsafe_get : floatarray -> int -> float = "%floatarray_unsafe_get"
  external unsafe_set : floatarray -> int -> float -> unit = "%floatarray_unsafe_set"
  external plain : t -> float array = "%identity"
  external flat : float array -> t = "%identity"
  external all_plain : t list -> float array list = "%identity"

  let refuse name = invalid_arg ("Float.Array." ^ name)
  let within a pos len = pos >= 0 && len >= 0 && pos <= length a - len
  let make n x = flat (Array.make n x)
  let append a b = flat (Array.append (plain a) (plain b))
  let concat arrays = flat (Array.concat (all_plain arrays))
  let copy a = flat (Array.copy (plain a))
  let sub a pos len = if within a pos len then flat (Array.sub (plain a) pos len) else refuse "sub"
  let fill a pos len x = if within a pos len then Array.fill (plain a) pos len x else refuse "fill"

  let blit src src_pos dst dst_pos len =
    if within src src_pos len && within dst dst_pos len then
      Array.blit (plain src) src_pos (plain dst) dst_pos len
    else invalid_arg "Float.array.blit"

  let[@inline] store_each f a =
    for i = 0 to length a - 1 do
      unsafe_set a i (f i)
    done

  let[@inline] init n f =
    let a = if n < 0 then refuse "init" else create n in
    store_each f a;
    a

  let matrix name rows columns row =
    if columns < 0 then refuse name else Array.mapi (fun i () -> row i) (Array.make rows ())

  let make_matrix rows columns x = matrix "make_matrix" rows columns (fun _ -> make columns x)
  let init_matrix rows columns f = matrix "init_matrix" rows columns (fun i -> init columns (f i))

  let[@inline] iteri f a =
    for i = 0 to length a - 1 do
      f i (unsafe_get a i)
    done

  let iter f a = iteri (fun _ x -> f x) a
  let map f a = init (length a) (fun i -> f (unsafe_get a i))
  let mapi f a = init (length a) (fun i -> f i (unsafe_get a i))
  let map_inplace f a = store_each (fun i -> f (unsafe_get a i)) a
  let mapi_inplace f a = store_each (fun i -> f i (unsafe_get a i)) a
  let same_length name a b = if length a <> length b then refuse (name ^ ": arrays must have the same length")

  let iter2 f a b =
    same_length "iter2" a b;
    iteri (fun i x -> f x (unsafe_get b i)) a

  let map2 f a b =
    same_length "map2" a b;
    mapi (fun i x -> f x (unsafe_get b i)) a

  let fold_left f acc a = Array.fold_left f acc (plain a)
  let fold_right f a acc = Array.fold_right f (plain a) acc
  let for_all p a = Array.for_all p (plain a)
  let exists p a = Array.exists p (plain a)
  let mem key a = exists (fun x -> equal x key) a
  let mem_ieee (key : float) a = exists (fun x -> x = key) a
  let find_opt p a = Array.find_opt p (plain a)
  let find_index p a = Array.find_index p (plain a)
  let find_map f a = Array.find_map f (plain a)
  let find_mapi f a = Array.find_mapi f (plain a)
  let sort cmp a = Array.sort cmp (plain a)
  let stable_sort cmp a = Array.stable_sort cmp (plain a)
  let fast_sort = stable_sort
  let shuffle ~rand a = Array.shuffle ~rand (plain a)
  let to_list a = Array.to_list (plain a)
  let of_list list = flat (Array.of_list list)
  let to_seq a = Array.to_seq (plain a)
  let to_seqi a = Array.to_seqi (plain a)
  let of_seq seq = flat (Array.of_seq seq)
  let map_to_array f a = Array.map f (plain a)
  let map_from_array f a = flat (Array.map f a)
end

module ArrayLabels = Array
