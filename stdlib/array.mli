(** Mutable arrays of fixed length. An index or range outside the array, a negative length, or two
    arrays of different lengths where pairs are taken, raises [Invalid_argument]. *)

type 'a t = 'a array

external length : 'a array -> int = "%array_length"
(** The number of elements. *)

external get : 'a array -> int -> 'a = "%array_safe_get"
(** The element at an index from 0. *)

external set : 'a array -> int -> 'a -> unit = "%array_safe_set"
(** Replaces the element at an index from 0. *)

external make : int -> 'a -> 'a array = "caml_array_make"
(** An array of this length that holds one value throughout. *)

external create_float : int -> float array = "caml_array_create_float"
(** An array of this length whose floats are arbitrary. *)

val init : int -> (int -> 'a) -> 'a array
(** The array of [f 0] to [f (n - 1)], computed in that order. *)

val make_matrix : int -> int -> 'a -> 'a array array
(** [make_matrix rows columns x] is an array of distinct rows that hold [x] throughout. *)

val init_matrix : int -> int -> (int -> int -> 'a) -> 'a array array
(** Like [make_matrix], with [f row column] in each place. *)

val append : 'a array -> 'a array -> 'a array
(** A new array with the elements of both. *)

val concat : 'a array list -> 'a array
(** A new array with the elements of all. *)

val sub : 'a array -> int -> int -> 'a array
(** [sub a pos len] copies [len] elements from [pos]. *)

val copy : 'a array -> 'a array
(** A new array with the same elements. *)

val fill : 'a array -> int -> int -> 'a -> unit
(** [fill a pos len x] stores [x] in [len] places from [pos]. *)

val blit : 'a array -> int -> 'a array -> int -> int -> unit
(** [blit src src_pos dst dst_pos len] copies a range, correctly even if the two overlap. *)

val to_list : 'a array -> 'a list
(** The elements as a list. *)

val of_list : 'a list -> 'a array
(** A list's elements as an array. *)

val map_inplace : ('a -> 'a) -> 'a array -> unit
(** Replaces each element by its image. *)

val mapi_inplace : (int -> 'a -> 'a) -> 'a array -> unit
(** Like [map_inplace], with each element's index. *)

val sort : ('a -> 'a -> int) -> 'a array -> unit
(** Sorts upwards in place, in constant space. Equal elements may change order. *)

val stable_sort : ('a -> 'a -> int) -> 'a array -> unit
(** Sorts upwards in place, keeping the order of equal elements. *)

val fast_sort : ('a -> 'a -> int) -> 'a array -> unit
(** Another name for [stable_sort]. *)

val shuffle : rand:(int -> int) -> 'a array -> unit
(** Permutes at random; [rand n] must give a number from 0 to [n - 1]. *)

val to_seqi : 'a array -> (int * 'a) Seq.t
(** The indices and elements, on demand. *)

external unsafe_get : 'a array -> int -> 'a = "%array_unsafe_get"
(** [get] without the check of the index. *)

external unsafe_set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
(** [set] without the check of the index. *)

val iter : ('a -> unit) -> 'a array -> unit
(** Calls a function on each element, first to last. *)

val iteri : (int -> 'a -> unit) -> 'a array -> unit
(** Like [iter], with each element's index. *)

val map : ('a -> 'b) -> 'a array -> 'b array
(** The images of the elements, computed first to last. *)

val mapi : (int -> 'a -> 'b) -> 'a array -> 'b array
(** Like [map], with each element's index. *)

val fold_left : ('acc -> 'a -> 'acc) -> 'acc -> 'a array -> 'acc
(** Accumulates over the elements, first to last. *)

val fold_left_map : ('acc -> 'a -> 'acc * 'b) -> 'acc -> 'a array -> 'acc * 'b array
(** Maps while passing an accumulator from first to last. *)

val fold_right : ('a -> 'acc -> 'acc) -> 'a array -> 'acc -> 'acc
(** Accumulates over the elements, last to first. *)

val iter2 : ('a -> 'b -> unit) -> 'a array -> 'b array -> unit
(** Like [iter], over pairs of elements. *)

val map2 : ('a -> 'b -> 'c) -> 'a array -> 'b array -> 'c array
(** Like [map], over pairs of elements. *)

val for_all : ('a -> bool) -> 'a array -> bool
(** Whether every element passes a test. *)

val exists : ('a -> bool) -> 'a array -> bool
(** Whether some element passes a test. *)

val for_all2 : ('a -> 'b -> bool) -> 'a array -> 'b array -> bool
(** Like [for_all], over pairs of elements. *)

val exists2 : ('a -> 'b -> bool) -> 'a array -> 'b array -> bool
(** Like [exists], over pairs of elements. *)

val mem : 'a -> 'a array -> bool
(** Whether some element is structurally equal to this one. *)

val memq : 'a -> 'a array -> bool
(** Whether some element is physically equal to this one. *)

val find_opt : ('a -> bool) -> 'a array -> 'a option
(** The first element that passes a test, if any. *)

val find_index : ('a -> bool) -> 'a array -> int option
(** The index of the first element that passes a test, if any. *)

val find_map : ('a -> 'b option) -> 'a array -> 'b option
(** The first image that is not [None]. *)

val find_mapi : (int -> 'a -> 'b option) -> 'a array -> 'b option
(** Like [find_map], with each element's index. *)

val split : ('a * 'b) array -> 'a array * 'b array
(** The first parts of the pairs, and their second parts. *)

val combine : 'a array -> 'b array -> ('a * 'b) array
(** Pairs the elements at each index. *)

val to_seq : 'a array -> 'a Seq.t
(** The elements, on demand. *)

val of_seq : 'a Seq.t -> 'a array
(** Collects a sequence. *)

(** The primitives behind [Float.Array]. *)
module Floatarray : sig
  external create : int -> floatarray = "caml_floatarray_create"
  (** An array of this length whose floats are arbitrary. *)

  external length : floatarray -> int = "%floatarray_length"
  (** The number of elements. *)

  external get : floatarray -> int -> float = "%floatarray_safe_get"
  (** The element at an index from 0. *)

  external set : floatarray -> int -> float -> unit = "%floatarray_safe_set"
  (** Replaces the element at an index from 0. *)

  external unsafe_get : floatarray -> int -> float = "%floatarray_unsafe_get"
  (** [get] without the check of the index. *)

  external unsafe_set : floatarray -> int -> float -> unit = "%floatarray_unsafe_set"
  (** [set] without the check of the index. *)
end
