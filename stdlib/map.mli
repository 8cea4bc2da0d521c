(** Immutable maps from ordered keys to values. *)

(** Keys. *)
module type OrderedType = sig
  type t

  val compare : t -> t -> int
  (** A total order: negative, zero or positive. *)
end

(** Maps with one type of key. *)
module type S = sig
  type key
  type !+'a t

  val empty : 'a t
  (** No bindings. *)

  val add : key -> 'a -> 'a t -> 'a t
  (** Binds a key; gives the same map if the key had that very value. *)

  val add_to_list : key -> 'a -> 'a list t -> 'a list t
  (** Puts a value in front of a key's list, which starts empty. *)

  val update : key -> ('a option -> 'a option) -> 'a t -> 'a t
  (** Changes, adds or removes a key's binding; gives the same map if nothing changes. *)

  val singleton : key -> 'a -> 'a t
  (** One binding. *)

  val remove : key -> 'a t -> 'a t
  (** Unbinds a key; gives the same map if it was not bound. *)

  val merge : (key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
  (** Decides the binding of each key that either map has. *)

  val union : (key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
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

  val find_first : (key -> bool) -> 'a t -> key * 'a
  (** The first binding that passes a test which stays true upwards; raises [Not_found]. *)

  val find_first_opt : (key -> bool) -> 'a t -> (key * 'a) option
  (** Like [find_first], with an option. *)

  val find_last : (key -> bool) -> 'a t -> key * 'a
  (** The last binding that passes a test which stays true downwards; raises [Not_found]. *)

  val find_last_opt : (key -> bool) -> 'a t -> (key * 'a) option
  (** Like [find_last], with an option. *)

  val iter : (key -> 'a -> unit) -> 'a t -> unit
  (** Calls a function on each binding, by increasing key. *)

  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  (** Accumulates over the bindings, by increasing key. *)

  val map : ('a -> 'b) -> 'a t -> 'b t
  (** Transforms each value, by increasing key. *)

  val mapi : (key -> 'a -> 'b) -> 'a t -> 'b t
  (** Like [map], with each value's key. *)

  val filter : (key -> 'a -> bool) -> 'a t -> 'a t
  (** The bindings that pass a test; gives the same map if all do. *)

  val filter_map : (key -> 'a -> 'b option) -> 'a t -> 'b t
  (** Transforms each value, and drops those whose image is [None]. *)

  val partition : (key -> 'a -> bool) -> 'a t -> 'a t * 'a t
  (** The bindings that pass a test, and those that fail it. *)

  val split : key -> 'a t -> 'a t * 'a option * 'a t
  (** The bindings below a key, its value if any, and the bindings above it. *)

  val is_empty : 'a t -> bool
  (** Whether there are no bindings. *)

  val mem : key -> 'a t -> bool
  (** Whether a key is bound. *)

  val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool
  (** Whether the same keys have equal values. *)

  val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int
  (** A total order on maps, from an order on values. *)

  val for_all : (key -> 'a -> bool) -> 'a t -> bool
  (** Whether every binding passes a test. *)

  val exists : (key -> 'a -> bool) -> 'a t -> bool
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

(** Maps whose keys have the given order. *)
module Make (Ord : OrderedType) : S with type key = Ord.t
