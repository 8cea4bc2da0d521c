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

let float16 = Float16
let float32 = Float32
let float64 = Float64
let complex32 = Complex32
let complex64 = Complex64
let int8_signed = Int8_signed
let int8_unsigned = Int8_unsigned
let int16_signed = Int16_signed
let int16_unsigned = Int16_unsigned
let int = Int
let int32 = Int32
let int64 = Int64
let nativeint = Nativeint
let char = Char
let c_layout = C_layout
let fortran_layout = Fortran_layout

let kind_size_in_bytes : type a b. (a, b) kind -> int = function
  | Int8_signed | Int8_unsigned | Char -> 1
  | Int16_signed | Int16_unsigned | Float16 -> 2
  | Int32 | Float32 -> 4
  | Int64 | Int | Nativeint | Float64 | Complex32 -> 8
  | Complex64 -> 16

let origin : type c. c layout -> int = function C_layout -> 0 | Fortran_layout -> 1

module Genarray = struct
  type (!'a, !'b, !'c) t

  external create : ('a, 'b) kind -> 'c layout -> int array -> ('a, 'b, 'c) t = "caml_ba_create"
  external num_dims : ('a, 'b, 'c) t -> int = "caml_ba_num_dims"
  external nth_dim : ('a, 'b, 'c) t -> int -> int = "caml_ba_dim"
  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  external change_layout : ('a, 'b, 'c) t -> 'd layout -> ('a, 'b, 'd) t = "caml_ba_change_layout"
  external get : ('a, 'b, 'c) t -> int array -> 'a = "caml_ba_get_generic"
  external set : ('a, 'b, 'c) t -> int array -> 'a -> unit = "caml_ba_set_generic"
  external sub_left : ('a, 'b, c_layout) t -> int -> int -> ('a, 'b, c_layout) t = "caml_ba_sub"
  external sub_right : ('a, 'b, fortran_layout) t -> int -> int -> ('a, 'b, fortran_layout) t
    = "caml_ba_sub"
  external slice_left : ('a, 'b, c_layout) t -> int array -> ('a, 'b, c_layout) t = "caml_ba_slice"
  external slice_right : ('a, 'b, fortran_layout) t -> int array -> ('a, 'b, fortran_layout) t
    = "caml_ba_slice"
  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"
  external slice : ('a, 'b, 'c) t -> int array -> ('a, 'b, 'c) t = "caml_ba_slice"

  let dims a = Array.init (num_dims a) (nth_dim a)
  let size_in_bytes a = Array.fold_left ( * ) (kind_size_in_bytes (kind a)) (dims a)

  (* The elements are computed in the order in which they lie in memory. *)
  let init kind layout dims f =
    let a = create kind layout dims and rank = Array.length dims and first = origin layout in
    let indices = Array.make rank first in
    let rec vary depth =
      if depth = rank then set a indices (f indices)
      else
        let axis = if first = 0 then depth else rank - 1 - depth in
        for i = first to first + dims.(axis) - 1 do
          indices.(axis) <- i;
          vary (depth + 1)
        done
    in
    vary 0;
    a
end

module Array0 = struct
  type ('a, 'b, 'c) t = ('a, 'b, 'c) Genarray.t

  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"

  let change_layout = Genarray.change_layout
  let size_in_bytes = Genarray.size_in_bytes
  let create kind layout = Genarray.create kind layout [||]
  let init kind layout x = Genarray.init kind layout [||] (fun _ -> x)
  let of_value = init
  let get a = Genarray.get a [||]
  let set a x = Genarray.set a [||] x
end

module Array1 = struct
  type ('a, 'b, 'c) t = ('a, 'b, 'c) Genarray.t

  external dim : ('a, 'b, 'c) t -> int = "%caml_ba_dim_1"
  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  external get : ('a, 'b, 'c) t -> int -> 'a = "%caml_ba_ref_1"
  external set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%caml_ba_set_1"
  external sub : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "caml_ba_sub"
  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"
  external unsafe_get : ('a, 'b, 'c) t -> int -> 'a = "%caml_ba_unsafe_ref_1"
  external unsafe_set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%caml_ba_unsafe_set_1"

  let change_layout = Genarray.change_layout
  let size_in_bytes = Genarray.size_in_bytes
  let create kind layout n = Genarray.create kind layout [| n |]
  let init kind layout n f = Genarray.init kind layout [| n |] (fun at -> f at.(0))
  let slice a i = Genarray.slice a [| i |]
  let of_array kind layout data = init kind layout (Array.length data) (fun i -> data.(i - origin layout))
end

(* The length that all of [rows] have. *)
let common_length complaint rows =
  let n = if Array.length rows = 0 then 0 else Array.length rows.(0) in
  if Array.for_all (fun row -> Array.length row = n) rows then n else invalid_arg complaint

module Array2 = struct
  type ('a, 'b, 'c) t = ('a, 'b, 'c) Genarray.t

  external dim1 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_1"
  external dim2 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_2"
  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  external get : ('a, 'b, 'c) t -> int -> int -> 'a = "%caml_ba_ref_2"
  external set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%caml_ba_set_2"
  external sub_left : ('a, 'b, c_layout) t -> int -> int -> ('a, 'b, c_layout) t = "caml_ba_sub"
  external sub_right : ('a, 'b, fortran_layout) t -> int -> int -> ('a, 'b, fortran_layout) t
    = "caml_ba_sub"
  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"
  external unsafe_get : ('a, 'b, 'c) t -> int -> int -> 'a = "%caml_ba_unsafe_ref_2"
  external unsafe_set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%caml_ba_unsafe_set_2"

  let change_layout = Genarray.change_layout
  let size_in_bytes = Genarray.size_in_bytes
  let create kind layout m n = Genarray.create kind layout [| m; n |]
  let init kind layout m n f = Genarray.init kind layout [| m; n |] (fun at -> f at.(0) at.(1))
  let slice_left = Array1.slice
  let slice_right = Array1.slice

  let of_array kind layout data =
    let n = common_length "Bigarray.Array2.of_array: non-rectangular data" data and o = origin layout in
    init kind layout (Array.length data) n (fun i j -> data.(i - o).(j - o))
end

module Array3 = struct
  type ('a, 'b, 'c) t = ('a, 'b, 'c) Genarray.t

  external dim1 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_1"
  external dim2 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_2"
  external dim3 : ('a, 'b, 'c) t -> int = "%caml_ba_dim_3"
  external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "caml_ba_kind"
  external layout : ('a, 'b, 'c) t -> 'c layout = "caml_ba_layout"
  external get : ('a, 'b, 'c) t -> int -> int -> int -> 'a = "%caml_ba_ref_3"
  external set : ('a, 'b, 'c) t -> int -> int -> int -> 'a -> unit = "%caml_ba_set_3"
  external sub_left : ('a, 'b, c_layout) t -> int -> int -> ('a, 'b, c_layout) t = "caml_ba_sub"
  external sub_right : ('a, 'b, fortran_layout) t -> int -> int -> ('a, 'b, fortran_layout) t
    = "caml_ba_sub"
  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  external fill : ('a, 'b, 'c) t -> 'a -> unit = "caml_ba_fill"
  external unsafe_get : ('a, 'b, 'c) t -> int -> int -> int -> 'a = "%caml_ba_unsafe_ref_3"
  external unsafe_set : ('a, 'b, 'c) t -> int -> int -> int -> 'a -> unit = "%caml_ba_unsafe_set_3"

  let change_layout = Genarray.change_layout
  let size_in_bytes = Genarray.size_in_bytes
  let create kind layout l m n = Genarray.create kind layout [| l; m; n |]
  let init kind layout l m n f = Genarray.init kind layout [| l; m; n |] (fun at -> f at.(0) at.(1) at.(2))
  let slice_left_1 a i j = Genarray.slice a [| i; j |]
  let slice_right_1 = slice_left_1
  let slice_left_2 = Array1.slice
  let slice_right_2 = Array1.slice

  let of_array kind layout data =
    let complaint = "Bigarray.Array3.of_array: non-cubic data" and o = origin layout in
    let m = common_length complaint data in
    let n = common_length complaint (Array.concat (Array.to_list data)) in
    init kind layout (Array.length data) m n (fun i j k -> data.(i - o).(j - o).(k - o))
end

external genarray_of_array0 : ('a, 'b, 'c) Array0.t -> ('a, 'b, 'c) Genarray.t = "%identity"
external genarray_of_array1 : ('a, 'b, 'c) Array1.t -> ('a, 'b, 'c) Genarray.t = "%identity"
external genarray_of_array2 : ('a, 'b, 'c) Array2.t -> ('a, 'b, 'c) Genarray.t = "%identity"
external genarray_of_array3 : ('a, 'b, 'c) Array3.t -> ('a, 'b, 'c) Genarray.t = "%identity"

external reshape : ('a, 'b, 'c) Genarray.t -> int array -> ('a, 'b, 'c) Genarray.t
  = "caml_ba_reshape"

let of_rank rank a =
  if Genarray.num_dims a = rank then a else invalid_arg ("Bigarray.array" ^ string_of_int rank ^ "_of_genarray")

let array0_of_genarray a = of_rank 0 a
let array1_of_genarray a = of_rank 1 a
let array2_of_genarray a = of_rank 2 a
let array3_of_genarray a = of_rank 3 a
let reshape_0 a = reshape a [||]
let reshape_1 a n = reshape a [| n |]
let reshape_2 a m n = reshape a [| m; n |]
let reshape_3 a l m n = reshape a [| l; m; n |]
