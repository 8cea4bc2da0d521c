(** Sets, maps and tables for a type whose values can be compared, hashed and printed. *)

module type Thing = sig
  type t

  include Hashtbl.HashedType with type t := t
  include Map.OrderedType with type t := t

  val output : out_channel -> t -> unit
  val print : Format.formatter -> t -> unit
end

(** Pairs, in lexicographic order. *)
module Pair (A : Thing) (B : Thing) : Thing with type t = A.t * B.t

module type Set = sig
  module T : Set.OrderedType
  include Set.S with type elt = T.t and type t = Set.Make(T).t

  val output : out_channel -> t -> unit
  (** Writes the elements between braces. *)

  val print : Format.formatter -> t -> unit
  (** Prints the elements between braces. *)

  val to_string : t -> string
  (** What {!print} prints. *)

  val of_list : elt list -> t
  (** As in [Set.S]. *)

  val map : (elt -> elt) -> t -> t
  (** As in [Set.S]. *)
end

module type Map = sig
  module T : Map.OrderedType
  include Map.S with type key = T.t and type 'a t = 'a Map.Make(T).t

  val of_list : (key * 'a) list -> 'a t
  (** As in [Map.S]. *)

  val disjoint_union : ?eq:('a -> 'a -> bool) -> ?print:(Format.formatter -> 'a -> unit) -> 'a t -> 'a t -> 'a t
  (** Raises [Misc.Fatal_error] if a key is in both, unless [eq] holds of its values. *)

  val union_right : 'a t -> 'a t -> 'a t
  (** The second map wins. *)

  val union_left : 'a t -> 'a t -> 'a t
  (** The first map wins. *)

  val union_merge : ('a -> 'a -> 'a) -> 'a t -> 'a t -> 'a t
  (** Combines the values of a key that is in both. *)

  val rename : key t -> key -> key
  (** A key's value, or else the key. *)

  val map_keys : (key -> key) -> 'a t -> 'a t
  (** Changes each key. *)

  val keys : 'a t -> Set.Make(T).t
  (** The keys. *)

  val data : 'a t -> 'a list
  (** The values, in the order of their keys. *)

  val of_set : (key -> 'a) -> Set.Make(T).t -> 'a t
  (** Gives each element a value. *)

  val transpose_keys_and_data : key t -> key t
  (** Maps each value to the greatest key that has it. *)

  val transpose_keys_and_data_set : key t -> Set.Make(T).t t
  (** Maps each value to all the keys that have it. *)

  val print : (Format.formatter -> 'a -> unit) -> Format.formatter -> 'a t -> unit
  (** Prints the bindings between braces. *)
end

module type Tbl = sig
  module T : sig
    type t

    include Map.OrderedType with type t := t
    include Hashtbl.HashedType with type t := t
  end

  include Hashtbl.S with type key = T.t and type 'a t = 'a Hashtbl.Make(T).t

  val to_list : 'a t -> (T.t * 'a) list
  (** The bindings, in any order. *)

  val of_list : (T.t * 'a) list -> 'a t
  (** A table with these bindings. *)

  val to_map : 'a t -> 'a Map.Make(T).t
  (** A map with the same bindings. *)

  val of_map : 'a Map.Make(T).t -> 'a t
  (** A table with the same bindings. *)

  val memoize : 'a t -> (key -> 'a) -> key -> 'a
  (** Calls a function, unless the table has its result. *)

  val map : 'a t -> ('a -> 'b) -> 'b t
  (** A new table with each value changed. *)
end

module type S = sig
  type t

  module T : Thing with type t = t
  include Thing with type t := T.t
  module Set : Set with module T := T
  module Map : Map with module T := T
  module Tbl : Tbl with module T := T
end

module Make (T : Thing) : S with type t := T.t
