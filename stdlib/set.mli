(** Immutable sets of ordered elements. *)

(** Elements. *)
module type OrderedType = sig
  type t

  val compare : t -> t -> int
  (** A total order: negative, zero or positive. *)
end

(** Sets with one type of element. *)
module type S = sig
  type elt
  type t

  val empty : t
  (** No elements. *)

  val add : elt -> t -> t
  (** Adds an element; gives the same set if it was present. *)

  val singleton : elt -> t
  (** One element. *)

  val remove : elt -> t -> t
  (** Removes an element; gives the same set if it was absent. *)

  val union : t -> t -> t
  (** The elements of either. *)

  val inter : t -> t -> t
  (** The elements of both. *)

  val disjoint : t -> t -> bool
  (** Whether no element is in both. *)

  val diff : t -> t -> t
  (** The elements of the first that are not in the second. *)

  val cardinal : t -> int
  (** The number of elements. *)

  val elements : t -> elt list
  (** The elements, in increasing order. *)

  val min_elt : t -> elt
  (** The least element; raises [Not_found]. *)

  val min_elt_opt : t -> elt option
  (** The least element, if any. *)

  val max_elt : t -> elt
  (** The greatest element; raises [Not_found]. *)

  val max_elt_opt : t -> elt option
  (** The greatest element, if any. *)

  val choose : t -> elt
  (** An element, the same one for equal sets; raises [Not_found]. *)

  val choose_opt : t -> elt option
  (** An element, the same one for equal sets, if any. *)

  val find : elt -> t -> elt
  (** The element that equals this one; raises [Not_found]. *)

  val find_opt : elt -> t -> elt option
  (** The element that equals this one, if any. *)

  val find_first : (elt -> bool) -> t -> elt
  (** The least element that passes a test which stays true upwards; raises [Not_found]. *)

  val find_first_opt : (elt -> bool) -> t -> elt option
  (** Like [find_first], with an option. *)

  val find_last : (elt -> bool) -> t -> elt
  (** The greatest element that passes a test which stays true downwards; raises [Not_found]. *)

  val find_last_opt : (elt -> bool) -> t -> elt option
  (** Like [find_last], with an option. *)

  val iter : (elt -> unit) -> t -> unit
  (** Calls a function on each element, in increasing order. *)

  val fold : (elt -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  (** Accumulates over the elements, in increasing order. *)

  val map : (elt -> elt) -> t -> t
  (** The set of the images; gives the same set if each element is its own image. *)

  val filter : (elt -> bool) -> t -> t
  (** The elements that pass a test; gives the same set if all do. *)

  val filter_map : (elt -> elt option) -> t -> t
  (** Like [map], dropping the images that are [None]. *)

  val partition : (elt -> bool) -> t -> t * t
  (** The elements that pass a test, and those that fail it. *)

  val split : elt -> t -> t * bool * t
  (** The elements below this one, whether it is present, and the elements above it. *)

  val is_empty : t -> bool
  (** Whether there are no elements. *)

  val mem : elt -> t -> bool
  (** Whether an element is present. *)

  val equal : t -> t -> bool
  (** Whether the elements are the same. *)

  val compare : t -> t -> int
  (** A total order on sets. *)

  val subset : t -> t -> bool
  (** Whether every element of the first is in the second. *)

  val for_all : (elt -> bool) -> t -> bool
  (** Whether every element passes a test. *)

  val exists : (elt -> bool) -> t -> bool
  (** Whether some element passes a test. *)

  val to_list : t -> elt list
  (** Another name for [elements]. *)

  val of_list : elt list -> t
  (** The set of a list's elements. *)

  val to_seq_from : elt -> t -> elt Seq.t
  (** Like [to_seq], from this element upwards. *)

  val to_seq : t -> elt Seq.t
  (** The elements in increasing order, on demand. *)

  val to_rev_seq : t -> elt Seq.t
  (** The elements in decreasing order, on demand. *)

  val add_seq : elt Seq.t -> t -> t
  (** Adds each element of a sequence. *)

  val of_seq : elt Seq.t -> t
  (** Collects a sequence. *)
end

(** Sets whose elements have the given order. *)
module Make (Ord : OrderedType) : S with type elt = Ord.t
