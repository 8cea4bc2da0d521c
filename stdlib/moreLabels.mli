(** Open this to use [Hashtbl], [Map] and [Set] with labelled arguments. *)

(** [Hashtbl], with labelled arguments. *)
module Hashtbl : sig
  type ('a, 'b) t = ('a, 'b) Hashtbl.t

  type statistics = Hashtbl.statistics = {
    num_bindings : int;
    num_buckets : int;
    max_bucket_length : int;
    bucket_histogram : int array;
  }

  val create : ?random:bool -> int -> ('a, 'b) t
  (** An empty table for about this many bindings; [random] gives it a seed of its own. *)

  val clear : ('a, 'b) t -> unit
  (** Removes every binding. *)

  val reset : ('a, 'b) t -> unit
  (** Removes every binding, and shrinks to the first size. *)

  val copy : ('a, 'b) t -> ('a, 'b) t
  (** A new table with the same bindings. *)

  val add : ('a, 'b) t -> key:'a -> data:'b -> unit
  (** Adds a binding, which hides any other of that key. *)

  val find : ('a, 'b) t -> 'a -> 'b
  (** A key's value; raises [Not_found]. *)

  val find_opt : ('a, 'b) t -> 'a -> 'b option
  (** A key's value, if any. *)

  val find_all : ('a, 'b) t -> 'a -> 'b list
  (** Every value of a key, the newest first. *)

  val mem : ('a, 'b) t -> 'a -> bool
  (** Whether a key is bound. *)

  val remove : ('a, 'b) t -> 'a -> unit
  (** Removes a key's newest binding, if any. *)

  val replace : ('a, 'b) t -> key:'a -> data:'b -> unit
  (** Replaces a key's newest binding, or adds one. *)

  val iter : f:(key:'a -> data:'b -> unit) -> ('a, 'b) t -> unit
  (** Calls a function on each binding, hidden ones included. *)

  val filter_map_inplace : f:(key:'a -> data:'b -> 'b option) -> ('a, 'b) t -> unit
  (** Replaces each value by its image, and removes those whose image is [None]. *)

  val fold : f:(key:'a -> data:'b -> 'acc -> 'acc) -> ('a, 'b) t -> init:'acc -> 'acc
  (** Accumulates over the bindings, in the order of [iter]. *)

  val length : ('a, 'b) t -> int
  (** The number of bindings, hidden ones included. *)

  val randomize : unit -> unit
  (** Makes [random] default to true from now on. *)

  val is_randomized : unit -> bool
  (** The default of [random]. *)

  val rebuild : ?random:bool -> ('a, 'b) t -> ('a, 'b) t
  (** A copy whose keys are hashed afresh. *)

  val stats : ('a, 'b) t -> statistics
  (** How evenly the bindings are spread. *)

  val to_seq : ('a, 'b) t -> ('a * 'b) Seq.t
  (** The bindings, on demand. *)

  val to_seq_keys : ('a, 'b) t -> 'a Seq.t
  (** The key of each binding, on demand. *)

  val to_seq_values : ('a, 'b) t -> 'b Seq.t
  (** The value of each binding, on demand. *)

  val add_seq : ('a, 'b) t -> ('a * 'b) Seq.t -> unit
  (** Calls [add] on each pair. *)

  val replace_seq : ('a, 'b) t -> ('a * 'b) Seq.t -> unit
  (** Calls [replace] on each pair. *)

  val of_seq : ('a * 'b) Seq.t -> ('a, 'b) t
  (** A table of the pairs; the last one with each key wins. *)

  val hash : 'a -> int
  (** A non-negative hash that structurally equal values share. *)

  val seeded_hash : int -> 'a -> int
  (** Like [hash], under a seed. *)

  val hash_param : int -> int -> 'a -> int
  (** [hash_param meaningful total x] reads at most [meaningful] leaves among [total] nodes. *)

  val seeded_hash_param : int -> int -> int -> 'a -> int
  (** Like [hash_param], under a seed. *)

  module type HashedType = Hashtbl.HashedType
  module type SeededHashedType = Hashtbl.SeededHashedType

  module type S = sig
    type key
    type !'a t

    val create : int -> 'a t
    (** An empty table for about this many bindings. *)

    val clear : 'a t -> unit
    (** Removes every binding. *)

    val reset : 'a t -> unit
    (** Removes every binding, and shrinks to the first size. *)

    val copy : 'a t -> 'a t
    (** A new table with the same bindings. *)

    val add : 'a t -> key:key -> data:'a -> unit
    (** Adds a binding, which hides any other of that key. *)

    val remove : 'a t -> key -> unit
    (** Removes a key's newest binding, if any. *)

    val find : 'a t -> key -> 'a
    (** A key's value; raises [Not_found]. *)

    val find_opt : 'a t -> key -> 'a option
    (** A key's value, if any. *)

    val find_all : 'a t -> key -> 'a list
    (** Every value of a key, the newest first. *)

    val replace : 'a t -> key:key -> data:'a -> unit
    (** Replaces a key's newest binding, or adds one. *)

    val mem : 'a t -> key -> bool
    (** Whether a key is bound. *)

    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    (** Calls a function on each binding, hidden ones included. *)

    val filter_map_inplace : f:(key:key -> data:'a -> 'a option) -> 'a t -> unit
    (** Replaces each value by its image, and removes those whose image is [None]. *)

    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
    (** Accumulates over the bindings, in the order of [iter]. *)

    val length : 'a t -> int
    (** The number of bindings, hidden ones included. *)

    val stats : 'a t -> statistics
    (** How evenly the bindings are spread. *)

    val to_seq : 'a t -> (key * 'a) Seq.t
    (** The bindings, on demand. *)

    val to_seq_keys : 'a t -> key Seq.t
    (** The key of each binding, on demand. *)

    val to_seq_values : 'a t -> 'a Seq.t
    (** The value of each binding, on demand. *)

    val add_seq : 'a t -> (key * 'a) Seq.t -> unit
    (** Calls [add] on each pair. *)

    val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
    (** Calls [replace] on each pair. *)

    val of_seq : (key * 'a) Seq.t -> 'a t
    (** A table of the pairs; the last one with each key wins. *)
  end

  module type SeededS = sig
    type key
    type !'a t

    val create : ?random:bool -> int -> 'a t
    (** An empty table for about this many bindings; [random] gives it a seed of its own. *)

    val clear : 'a t -> unit
    (** Removes every binding. *)

    val reset : 'a t -> unit
    (** Removes every binding, and shrinks to the first size. *)

    val copy : 'a t -> 'a t
    (** A new table with the same bindings. *)

    val add : 'a t -> key:key -> data:'a -> unit
    (** Adds a binding, which hides any other of that key. *)

    val remove : 'a t -> key -> unit
    (** Removes a key's newest binding, if any. *)

    val find : 'a t -> key -> 'a
    (** A key's value; raises [Not_found]. *)

    val find_opt : 'a t -> key -> 'a option
    (** A key's value, if any. *)

    val find_all : 'a t -> key -> 'a list
    (** Every value of a key, the newest first. *)

    val replace : 'a t -> key:key -> data:'a -> unit
    (** Replaces a key's newest binding, or adds one. *)

    val mem : 'a t -> key -> bool
    (** Whether a key is bound. *)

    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    (** Calls a function on each binding, hidden ones included. *)

    val filter_map_inplace : f:(key:key -> data:'a -> 'a option) -> 'a t -> unit
    (** Replaces each value by its image, and removes those whose image is [None]. *)

    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
    (** Accumulates over the bindings, in the order of [iter]. *)

    val length : 'a t -> int
    (** The number of bindings, hidden ones included. *)

    val stats : 'a t -> statistics
    (** How evenly the bindings are spread. *)

    val to_seq : 'a t -> (key * 'a) Seq.t
    (** The bindings, on demand. *)

    val to_seq_keys : 'a t -> key Seq.t
    (** The key of each binding, on demand. *)

    val to_seq_values : 'a t -> 'a Seq.t
    (** The value of each binding, on demand. *)

    val add_seq : 'a t -> (key * 'a) Seq.t -> unit
    (** Calls [add] on each pair. *)

    val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
    (** Calls [replace] on each pair. *)

    val of_seq : (key * 'a) Seq.t -> 'a t
    (** A table of the pairs; the last one with each key wins. *)
  end

  module Make (H : HashedType) : S with type key = H.t and type 'a t = 'a Hashtbl.Make(H).t

  module MakeSeeded (H : SeededHashedType) :
    SeededS with type key = H.t and type 'a t = 'a Hashtbl.MakeSeeded(H).t
end

(** [Map], with labelled arguments. *)
module Map : sig
  module type OrderedType = Map.OrderedType

  module type S = sig
    type key
    type !+'a t

    val empty : 'a t
    (** No bindings. *)

    val add : key:key -> data:'a -> 'a t -> 'a t
    (** Binds a key; gives the same map if the key had that very value. *)

    val add_to_list : key:key -> data:'a -> 'a list t -> 'a list t
    (** Puts a value in front of a key's list, which starts empty. *)

    val update : key:key -> f:('a option -> 'a option) -> 'a t -> 'a t
    (** Changes, adds or removes a key's binding; gives the same map if nothing changes. *)

    val singleton : key -> 'a -> 'a t
    (** One binding. *)

    val remove : key -> 'a t -> 'a t
    (** Unbinds a key; gives the same map if it was not bound. *)

    val merge : f:(key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
    (** Decides the binding of each key that either map has. *)

    val union : f:(key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
    (** The bindings of both; the function decides those of keys that both have. *)

    val cardinal : 'a t -> int
    (** The number of bindings. *)

    val bindings : 'a t -> (key * 'a) list
    (** The bindings, by increasing key. *)

    val min_binding : 'a t -> key * 'a
    (** The binding with the least key; raises [Not_found]. *)

    val min_binding_opt : 'a t -> (key * 'a) option
    (** The binding with the least key, if any. *)

    val max_binding : 'a t -> key * 'a
    (** The binding with the greatest key; raises [Not_found]. *)

    val max_binding_opt : 'a t -> (key * 'a) option
    (** The binding with the greatest key, if any. *)

    val choose : 'a t -> key * 'a
    (** A binding, the same one for equal maps; raises [Not_found]. *)

    val choose_opt : 'a t -> (key * 'a) option
    (** A binding, the same one for equal maps, if any. *)

    val find : key -> 'a t -> 'a
    (** A key's value; raises [Not_found]. *)

    val find_opt : key -> 'a t -> 'a option
    (** A key's value, if any. *)

    val find_first : f:(key -> bool) -> 'a t -> key * 'a
    (** The first binding that passes a test which stays true upwards; raises [Not_found]. *)

    val find_first_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    (** Like [find_first], with an option. *)

    val find_last : f:(key -> bool) -> 'a t -> key * 'a
    (** The last binding that passes a test which stays true downwards; raises [Not_found]. *)

    val find_last_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    (** Like [find_last], with an option. *)

    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    (** Calls a function on each binding, by increasing key. *)

    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
    (** Accumulates over the bindings, by increasing key. *)

    val map : f:('a -> 'b) -> 'a t -> 'b t
    (** Transforms each value, by increasing key. *)

    val mapi : f:(key -> 'a -> 'b) -> 'a t -> 'b t
    (** Like [map], with each value's key. *)

    val filter : f:(key -> 'a -> bool) -> 'a t -> 'a t
    (** The bindings that pass a test; gives the same map if all do. *)

    val filter_map : f:(key -> 'a -> 'b option) -> 'a t -> 'b t
    (** Transforms each value, and drops those whose image is [None]. *)

    val partition : f:(key -> 'a -> bool) -> 'a t -> 'a t * 'a t
    (** The bindings that pass a test, and those that fail it. *)

    val split : key -> 'a t -> 'a t * 'a option * 'a t
    (** The bindings below a key, its value if any, and the bindings above it. *)

    val is_empty : 'a t -> bool
    (** Whether there are no bindings. *)

    val mem : key -> 'a t -> bool
    (** Whether a key is bound. *)

    val equal : cmp:('a -> 'a -> bool) -> 'a t -> 'a t -> bool
    (** Whether the same keys have equal values. *)

    val compare : cmp:('a -> 'a -> int) -> 'a t -> 'a t -> int
    (** A total order on maps, from an order on values. *)

    val for_all : f:(key -> 'a -> bool) -> 'a t -> bool
    (** Whether every binding passes a test. *)

    val exists : f:(key -> 'a -> bool) -> 'a t -> bool
    (** Whether some binding passes a test. *)

    val to_list : 'a t -> (key * 'a) list
    (** Another name for [bindings]. *)

    val of_list : (key * 'a) list -> 'a t
    (** A map of the pairs; the last one with each key wins. *)

    val to_seq : 'a t -> (key * 'a) Seq.t
    (** The bindings by increasing key, on demand. *)

    val to_rev_seq : 'a t -> (key * 'a) Seq.t
    (** The bindings by decreasing key, on demand. *)

    val to_seq_from : key -> 'a t -> (key * 'a) Seq.t
    (** Like [to_seq], from this key upwards. *)

    val add_seq : (key * 'a) Seq.t -> 'a t -> 'a t
    (** Adds each pair in turn. *)

    val of_seq : (key * 'a) Seq.t -> 'a t
    (** A map of the pairs; the last one with each key wins. *)
  end

  module Make (Ord : OrderedType) :
    S with type key = Ord.t and type 'a t = 'a Map.Make(Ord).t
end

(** [Set], with labelled arguments. *)
module Set : sig
  module type OrderedType = Set.OrderedType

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

    val find_first : f:(elt -> bool) -> t -> elt
    (** The least element that passes a test which stays true upwards; raises [Not_found]. *)

    val find_first_opt : f:(elt -> bool) -> t -> elt option
    (** Like [find_first], with an option. *)

    val find_last : f:(elt -> bool) -> t -> elt
    (** The greatest element that passes a test which stays true downwards; raises [Not_found]. *)

    val find_last_opt : f:(elt -> bool) -> t -> elt option
    (** Like [find_last], with an option. *)

    val iter : f:(elt -> unit) -> t -> unit
    (** Calls a function on each element, in increasing order. *)

    val fold : f:(elt -> 'acc -> 'acc) -> t -> init:'acc -> 'acc
    (** Accumulates over the elements, in increasing order. *)

    val map : f:(elt -> elt) -> t -> t
    (** The set of the images; gives the same set if each element is its own image. *)

    val filter : f:(elt -> bool) -> t -> t
    (** The elements that pass a test; gives the same set if all do. *)

    val filter_map : f:(elt -> elt option) -> t -> t
    (** Like [map], dropping the images that are [None]. *)

    val partition : f:(elt -> bool) -> t -> t * t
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

    val for_all : f:(elt -> bool) -> t -> bool
    (** Whether every element passes a test. *)

    val exists : f:(elt -> bool) -> t -> bool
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

  module Make (Ord : OrderedType) :
    S with type elt = Ord.t and type t = Set.Make(Ord).t
end
