(** Mutable tables from keys to values. A key's newest binding hides its older ones. Keys are
    compared structurally, unless the table comes from a functor. *)

type (!'a, !'b) t

val create : ?random:bool -> int -> ('a, 'b) t
(** An empty table for about this many bindings; [random] gives it a seed of its own. *)

val clear : ('a, 'b) t -> unit
(** Removes every binding. *)

val reset : ('a, 'b) t -> unit
(** Removes every binding, and shrinks to the first size. *)

val copy : ('a, 'b) t -> ('a, 'b) t
(** A new table with the same bindings. *)

val add : ('a, 'b) t -> 'a -> 'b -> unit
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

val replace : ('a, 'b) t -> 'a -> 'b -> unit
(** Replaces a key's newest binding, or adds one. *)

val iter : ('a -> 'b -> unit) -> ('a, 'b) t -> unit
(** Calls a function on each binding, hidden ones included. *)

val filter_map_inplace : ('a -> 'b -> 'b option) -> ('a, 'b) t -> unit
(** Replaces each value by its image, and removes those whose image is [None]. *)

val fold : ('a -> 'b -> 'acc -> 'acc) -> ('a, 'b) t -> 'acc -> 'acc
(** Accumulates over the bindings, in the order of [iter]. *)

val length : ('a, 'b) t -> int
(** The number of bindings, hidden ones included. *)

val randomize : unit -> unit
(** Makes [random] default to true from now on. *)

val is_randomized : unit -> bool
(** The default of [random]. *)

val rebuild : ?random:bool -> ('a, 'b) t -> ('a, 'b) t
(** A copy whose keys are hashed afresh. *)

type statistics = {
  num_bindings : int;
  num_buckets : int;
  max_bucket_length : int;
  bucket_histogram : int array;  (** How many buckets have each length. *)
}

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

(** Keys. Equal keys must have equal hashes. *)
module type HashedType = sig
  type t

  val equal : t -> t -> bool
  (** Whether two keys are the same. *)

  val hash : t -> int
  (** A key's hash. *)
end

(** Keys whose hash depends on a seed. *)
module type SeededHashedType = sig
  type t

  val equal : t -> t -> bool
  (** Whether two keys are the same. *)

  val seeded_hash : int -> t -> int
  (** A key's hash under a seed. *)
end

(** Tables with one type of key. *)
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

  val add : 'a t -> key -> 'a -> unit
  (** Adds a binding, which hides any other of that key. *)

  val remove : 'a t -> key -> unit
  (** Removes a key's newest binding, if any. *)

  val find : 'a t -> key -> 'a
  (** A key's value; raises [Not_found]. *)

  val find_opt : 'a t -> key -> 'a option
  (** A key's value, if any. *)

  val find_all : 'a t -> key -> 'a list
  (** Every value of a key, the newest first. *)

  val replace : 'a t -> key -> 'a -> unit
  (** Replaces a key's newest binding, or adds one. *)

  val mem : 'a t -> key -> bool
  (** Whether a key is bound. *)

  val iter : (key -> 'a -> unit) -> 'a t -> unit
  (** Calls a function on each binding, hidden ones included. *)

  val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
  (** Replaces each value by its image, and removes those whose image is [None]. *)

  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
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

(** Tables with one type of key, and a seed. *)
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

  val add : 'a t -> key -> 'a -> unit
  (** Adds a binding, which hides any other of that key. *)

  val remove : 'a t -> key -> unit
  (** Removes a key's newest binding, if any. *)

  val find : 'a t -> key -> 'a
  (** A key's value; raises [Not_found]. *)

  val find_opt : 'a t -> key -> 'a option
  (** A key's value, if any. *)

  val find_all : 'a t -> key -> 'a list
  (** Every value of a key, the newest first. *)

  val replace : 'a t -> key -> 'a -> unit
  (** Replaces a key's newest binding, or adds one. *)

  val mem : 'a t -> key -> bool
  (** Whether a key is bound. *)

  val iter : (key -> 'a -> unit) -> 'a t -> unit
  (** Calls a function on each binding, hidden ones included. *)

  val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
  (** Replaces each value by its image, and removes those whose image is [None]. *)

  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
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

(** Tables that use the given equality and hash. *)
module Make (H : HashedType) : S with type key = H.t

(** Tables that use the given equality and seeded hash. *)
module MakeSeeded (H : SeededHashedType) : SeededS with type key = H.t

val hash : 'a -> int
(** A non-negative hash that structurally equal values share. *)

val seeded_hash : int -> 'a -> int
(** Like [hash], under a seed. *)

val hash_param : int -> int -> 'a -> int
(** [hash_param meaningful total x] reads at most [meaningful] leaves among [total] nodes. *)

val seeded_hash_param : int -> int -> int -> 'a -> int
(** Like [hash_param], under a seed. *)
