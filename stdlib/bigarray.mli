(** Arrays of numbers outside the heap, of up to 16 dimensions, which foreign code can share.
    Indices start at 0 in the C layout and at 1 in the Fortran layout; one out of bounds raises
    [Invalid_argument]. *)

type float16_elt = Float16_elt
type float32_elt = Float32_elt
type float64_elt = Float64_elt
type int8_signed_elt = Int8_signed_elt
type int8_unsigned_elt = Int8_unsigned_elt
type int16_signed_elt = Int16_signed_elt
type int16_unsigned_elt = Int16_unsigned_elt
type int32_elt = Int32_elt
type int64_elt = Int64_elt
type int_elt = Int_elt
type nativeint_elt = Nativeint_elt
type complex32_elt = Complex32_elt
type complex64_elt = Complex64_elt

type ('a, 'b) kind =
  | Float32 : (float, float32_elt) kind
  | Float64 : (float, float64_elt) kind
  | Int8_signed : (int, int8_signed_elt) kind
  | Int8_unsigned : (int, int8_unsigned_elt) kind
  | Int16_signed : (int, int16_signed_elt) kind
  | Int16_unsigned : (int, int16_unsigned_elt) kind
  | Int32 : (int32, int32_elt) kind
  | Int64 : (int64, int64_elt) kind
  | Int : (int, int_elt) kind
  | Nativeint : (nativeint, nativeint_elt) kind
  | Complex32 : (Complex.t, complex32_elt) kind
  | Complex64 : (Complex.t, complex64_elt) kind
  | Char : (char, int8_unsigned_elt) kind
  | Float16 : (float, float16_elt) kind

type c_layout = C_layout_typ
type fortran_layout = Fortran_layout_typ
type 'a layout = C_layout : c_layout layout | Fortran_layout : fortran_layout layout

val float16 : (float, float16_elt) kind
(** Floats in half precision. *)

val float32 : (float, float32_elt) kind
(** Floats in single precision. *)

val float64 : (float, float64_elt) kind
(** Floats in double precision. *)

val complex32 : (Complex.t, complex32_elt) kind
(** Complex numbers in single precision. *)

val complex64 : (Complex.t, complex64_elt) kind
(** Complex numbers in double precision. *)

val int8_signed : (int, int8_signed_elt) kind
(** Signed 8-bit integers. *)

val int8_unsigned : (int, int8_unsigned_elt) kind
(** Unsigned 8-bit integers. *)

val int16_signed : (int, int16_signed_elt) kind
(** Signed 16-bit integers. *)

val int16_unsigned : (int, int16_unsigned_elt) kind
(** Unsigned 16-bit integers. *)

val int : (int, int_elt) kind
(** Values of [int], a word each. *)

val int32 : (int32, int32_elt) kind
(** 32-bit integers. *)

val int64 : (int64, int64_elt) kind
(** 64-bit integers. *)

val nativeint : (nativeint, nativeint_elt) kind
(** Values of [nativeint]. *)

val char : (char, int8_unsigned_elt) kind
(** Characters, a byte each. *)

val kind_size_in_bytes : ('a, 'b) kind -> int
(** The size of an element. *)

val c_layout : c_layout layout
(** The last index varies fastest. *)

val fortran_layout : fortran_layout layout
(** The first index varies fastest. *)

(** Arrays of any number of dimensions. *)
module Genarray : sig
  type (!'a, !'b, !'c) t

  external create : ('a, 'b) kind -> 'c layout -> int array -> ('a, 'b, 'c) t = "caml_ba_create"
  (** An array of these dimensions, whose elements are arbitrary. *)

  val init : ('a, 'b) kind -> 'c layout -> int array -> (int array -> 'a) -> ('a, 'b, 'c) t
  (** Like [create], with each element computed from its indices. *)

  external num_dims : ('a, 'b, 'c) t -> int = "caml_ba_num_dims"
  (** The number of dimensions. *)

  val dims : ('a, 'b, 'c) t -> int array
  (** Every dimension. *)

  external nth_dim : ('a, 'b, 'c) t -> int -> int = "caml_ba_dim"
  (** One dimension, counting from 0. *)

  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  (** The kind of the elements. *)

  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  (** The order of the elements. *)

  external change_layout : ('a, 'b, 'c) t -> 'd layout -> ('a, 'b, 'd) t = "caml_ba_change_layout"
  (** A view in another layout, with the dimensions reversed if it differs. *)

  val size_in_bytes : ('a, 'b, 'c) t -> int
  (** The size of all the elements. *)

  external get : ('a, 'b, 'c) t -> int array -> 'a = "caml_ba_get_generic"
  (** Reads an element. *)

  external set : ('a, 'b, 'c) t -> int array -> 'a -> unit = "caml_ba_set_generic"
  (** Replaces an element. *)

  external sub_left : ('a, 'b, c_layout) t -> int -> int -> ('a, 'b, c_layout) t = "caml_ba_sub"
  (** A view of a range of the first dimension, given its start and length. *)

  external sub_right : ('a, 'b, fortran_layout) t -> int -> int -> ('a, 'b, fortran_layout) t
    = "caml_ba_sub"
  (** A view of a range of the last dimension, given its start and length. *)

  external slice_left : ('a, 'b, c_layout) t -> int array -> ('a, 'b, c_layout) t = "caml_ba_slice"
  (** A view in which the first indices are fixed. *)

  external slice_right : ('a, 'b, fortran_layout) t -> int array -> ('a, 'b, fortran_layout) t
    = "caml_ba_slice"
  (** A view in which the last indices are fixed. *)

  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  (** Copies the first array into the second, which must have the same dimensions. *)

  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"
  (** Stores one value everywhere. *)
end

(** Arrays of no dimension, which have one element. *)
module Array0 : sig
  type (!'a, !'b, !'c) t

  val create : ('a, 'b) kind -> 'c layout -> ('a, 'b, 'c) t
  (** An array whose element is arbitrary. *)

  val init : ('a, 'b) kind -> 'c layout -> 'a -> ('a, 'b, 'c) t
  (** An array with this element. *)

  val of_value : ('a, 'b) kind -> 'c layout -> 'a -> ('a, 'b, 'c) t
  (** Another name for [init]. *)

  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  (** The kind of the elements. *)

  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  (** The order of the elements. *)

  val change_layout : ('a, 'b, 'c) t -> 'd layout -> ('a, 'b, 'd) t
  (** A view in another layout, with the dimensions reversed if it differs. *)

  val size_in_bytes : ('a, 'b, 'c) t -> int
  (** The size of all the elements. *)

  val get : ('a, 'b, 'c) t -> 'a
  (** Reads an element. *)

  val set : ('a, 'b, 'c) t -> 'a -> unit
  (** Replaces an element. *)

  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  (** Copies the first array into the second, which must have the same dimensions. *)

  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"
  (** Stores one value everywhere. *)
end

(** Arrays of one dimension. *)
module Array1 : sig
  type (!'a, !'b, !'c) t

  external dim : ('a, 'b, 'c) t -> int = "%caml_ba_dim_1"
  (** The number of elements. *)

  external sub : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "caml_ba_sub"
  (** A view of a range, given its start and length. *)

  val slice : ('a, 'b, 'c) t -> int -> ('a, 'b, 'c) Array0.t
  (** A view of one element. *)

  val of_array : ('a, 'b) kind -> 'c layout -> 'a array -> ('a, 'b, 'c) t
  (** A copy of an ordinary array. *)

  external unsafe_get : ('a, 'b, 'c) t -> int -> 'a = "%caml_ba_unsafe_ref_1"
  (** [get], for indices that are known to be within bounds. *)

  external unsafe_set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%caml_ba_unsafe_set_1"
  (** [set], for indices that are known to be within bounds. *)

  val create : ('a, 'b) kind -> 'c layout -> int -> ('a, 'b, 'c) t
  (** An array of these dimensions, whose elements are arbitrary. *)

  val init : ('a, 'b) kind -> 'c layout -> int -> (int -> 'a) -> ('a, 'b, 'c) t
  (** Like [create], with each element computed from its indices. *)

  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  (** The kind of the elements. *)

  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  (** The order of the elements. *)

  val change_layout : ('a, 'b, 'c) t -> 'd layout -> ('a, 'b, 'd) t
  (** A view in another layout, with the dimensions reversed if it differs. *)

  val size_in_bytes : ('a, 'b, 'c) t -> int
  (** The size of all the elements. *)

  external get : ('a, 'b, 'c) t -> int -> 'a = "%caml_ba_ref_1"
  (** Reads an element. *)

  external set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%caml_ba_set_1"
  (** Replaces an element. *)

  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  (** Copies the first array into the second, which must have the same dimensions. *)

  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"
  (** Stores one value everywhere. *)
end

(** Arrays of two dimensions. *)
module Array2 : sig
  type (!'a, !'b, !'c) t

  external dim1 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_1"
  (** The first dimension. *)

  external dim2 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_2"
  (** The second dimension. *)

  val slice_left : ('a, 'b, c_layout) t -> int -> ('a, 'b, c_layout) Array1.t
  (** A view of one row. *)

  val slice_right : ('a, 'b, fortran_layout) t -> int -> ('a, 'b, fortran_layout) Array1.t
  (** A view of one column. *)

  val create : ('a, 'b) kind -> 'c layout -> int -> int -> ('a, 'b, 'c) t
  (** An array of these dimensions, whose elements are arbitrary. *)

  val init : ('a, 'b) kind -> 'c layout -> int -> int -> (int -> int -> 'a) -> ('a, 'b, 'c) t
  (** Like [create], with each element computed from its indices. *)

  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  (** The kind of the elements. *)

  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  (** The order of the elements. *)

  val change_layout : ('a, 'b, 'c) t -> 'd layout -> ('a, 'b, 'd) t
  (** A view in another layout, with the dimensions reversed if it differs. *)

  val size_in_bytes : ('a, 'b, 'c) t -> int
  (** The size of all the elements. *)

  external get : ('a, 'b, 'c) t -> int -> int -> 'a = "%caml_ba_ref_2"
  (** Reads an element. *)

  external set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%caml_ba_set_2"
  (** Replaces an element. *)

  external sub_left : ('a, 'b, c_layout) t -> int -> int -> ('a, 'b, c_layout) t = "caml_ba_sub"
  (** A view of a range of the first dimension, given its start and length. *)

  external sub_right : ('a, 'b, fortran_layout) t -> int -> int -> ('a, 'b, fortran_layout) t
    = "caml_ba_sub"
  (** A view of a range of the last dimension, given its start and length. *)

  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  (** Copies the first array into the second, which must have the same dimensions. *)

  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"
  (** Stores one value everywhere. *)

  val of_array : ('a, 'b) kind -> 'c layout -> 'a array array -> ('a, 'b, 'c) t
  (** A copy of an ordinary array. *)

  external unsafe_get : ('a, 'b, 'c) t -> int -> int -> 'a = "%caml_ba_unsafe_ref_2"
  (** [get], for indices that are known to be within bounds. *)

  external unsafe_set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%caml_ba_unsafe_set_2"
  (** [set], for indices that are known to be within bounds. *)
end

(** Arrays of three dimensions. *)
module Array3 : sig
  type (!'a, !'b, !'c) t

  external dim3 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_3"
  (** The third dimension. *)

  val slice_left_1 : ('a, 'b, c_layout) t -> int -> int -> ('a, 'b, c_layout) Array1.t
  (** A view in which the first two indices are fixed. *)

  val slice_right_1 : ('a, 'b, fortran_layout) t -> int -> int -> ('a, 'b, fortran_layout) Array1.t
  (** A view in which the last two indices are fixed. *)

  val slice_left_2 : ('a, 'b, c_layout) t -> int -> ('a, 'b, c_layout) Array2.t
  (** A view in which the first index is fixed. *)

  val slice_right_2 : ('a, 'b, fortran_layout) t -> int -> ('a, 'b, fortran_layout) Array2.t
  (** A view in which the last index is fixed. *)

  val create : ('a, 'b) kind -> 'c layout -> int -> int -> int -> ('a, 'b, 'c) t
  (** An array of these dimensions, whose elements are arbitrary. *)

  val init :
    ('a, 'b) kind -> 'c layout -> int -> int -> int -> (int -> int -> int -> 'a) -> ('a, 'b, 'c) t
  (** Like [create], with each element computed from its indices. *)

  external dim1 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_1"
  (** The first dimension. *)

  external dim2 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_2"
  (** The second dimension. *)

  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  (** The kind of the elements. *)

  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  (** The order of the elements. *)

  val change_layout : ('a, 'b, 'c) t -> 'd layout -> ('a, 'b, 'd) t
  (** A view in another layout, with the dimensions reversed if it differs. *)

  val size_in_bytes : ('a, 'b, 'c) t -> int
  (** The size of all the elements. *)

  external get : ('a, 'b, 'c) t -> int -> int -> int -> 'a = "%caml_ba_ref_3"
  (** Reads an element. *)

  external set : ('a, 'b, 'c) t -> int -> int -> int -> 'a -> unit = "%caml_ba_set_3"
  (** Replaces an element. *)

  external sub_left : ('a, 'b, c_layout) t -> int -> int -> ('a, 'b, c_layout) t = "caml_ba_sub"
  (** A view of a range of the first dimension, given its start and length. *)

  external sub_right : ('a, 'b, fortran_layout) t -> int -> int -> ('a, 'b, fortran_layout) t
    = "caml_ba_sub"
  (** A view of a range of the last dimension, given its start and length. *)

  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  (** Copies the first array into the second, which must have the same dimensions. *)

  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"
  (** Stores one value everywhere. *)

  val of_array : ('a, 'b) kind -> 'c layout -> 'a array array array -> ('a, 'b, 'c) t
  (** A copy of an ordinary array. *)

  external unsafe_get : ('a, 'b, 'c) t -> int -> int -> int -> 'a = "%caml_ba_unsafe_ref_3"
  (** [get], for indices that are known to be within bounds. *)

  external unsafe_set : ('a, 'b, 'c) t -> int -> int -> int -> 'a -> unit = "%caml_ba_unsafe_set_3"
  (** [set], for indices that are known to be within bounds. *)
end

external genarray_of_array0 : ('a, 'b, 'c) Array0.t -> ('a, 'b, 'c) Genarray.t = "%identity"
(** Forgets the number of dimensions. *)

external genarray_of_array1 : ('a, 'b, 'c) Array1.t -> ('a, 'b, 'c) Genarray.t = "%identity"
(** Forgets the number of dimensions. *)

external genarray_of_array2 : ('a, 'b, 'c) Array2.t -> ('a, 'b, 'c) Genarray.t = "%identity"
(** Forgets the number of dimensions. *)

external genarray_of_array3 : ('a, 'b, 'c) Array3.t -> ('a, 'b, 'c) Genarray.t = "%identity"
(** Forgets the number of dimensions. *)

val array0_of_genarray : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array0.t
(** Raises [Invalid_argument] unless the number of dimensions is 0. *)

val array1_of_genarray : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array1.t
(** Raises [Invalid_argument] unless the number of dimensions is 1. *)

val array2_of_genarray : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array2.t
(** Raises [Invalid_argument] unless the number of dimensions is 2. *)

val array3_of_genarray : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array3.t
(** Raises [Invalid_argument] unless the number of dimensions is 3. *)

val reshape : ('a, 'b, 'c) Genarray.t -> int array -> ('a, 'b, 'c) Genarray.t
(** A view with other dimensions and as many elements. *)

val reshape_0 : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array0.t
(** [reshape], to an [Array0.t]. *)

val reshape_1 : ('a, 'b, 'c) Genarray.t -> int -> ('a, 'b, 'c) Array1.t
(** [reshape], to an [Array1.t]. *)

val reshape_2 : ('a, 'b, 'c) Genarray.t -> int -> int -> ('a, 'b, 'c) Array2.t
(** [reshape], to an [Array2.t]. *)

val reshape_3 : ('a, 'b, 'c) Genarray.t -> int -> int -> int -> ('a, 'b, 'c) Array3.t
(** [reshape], to an [Array3.t]. *)
