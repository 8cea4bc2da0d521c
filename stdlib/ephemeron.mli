(** Data that is kept alive only by its keys, and hash tables made of it. *)

(** Tables in which a binding goes when its key is collected. *)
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

  val length : 'a t -> int
  (** The number of bindings, including dead ones that have not been cleaned away. *)

  val stats : 'a t -> Hashtbl.statistics
  (** How evenly the bindings are spread. *)

  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  (** Calls [add] on each pair. *)

  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  (** Calls [replace] on each pair. *)

  val of_seq : (key * 'a) Seq.t -> 'a t
  (** A table of the pairs; the last one with each key wins. *)

  val clean : 'a t -> unit
  (** Removes the bindings whose keys have been collected. *)

  val stats_alive : 'a t -> Hashtbl.statistics
  (** Like [stats], without the dead bindings. *)
end

(** The same tables, with a seed. *)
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

  val length : 'a t -> int
  (** The number of bindings, including dead ones that have not been cleaned away. *)

  val stats : 'a t -> Hashtbl.statistics
  (** How evenly the bindings are spread. *)

  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  (** Calls [add] on each pair. *)

  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  (** Calls [replace] on each pair. *)

  val of_seq : (key * 'a) Seq.t -> 'a t
  (** A table of the pairs; the last one with each key wins. *)

  val clean : 'a t -> unit
  (** Removes the bindings whose keys have been collected. *)

  val stats_alive : 'a t -> Hashtbl.statistics
  (** Like [stats], without the dead bindings. *)
end

(** Ephemerons with one key. *)
module K1 : sig
  type ('k, 'd) t

  val make : 'k -> 'd -> ('k, 'd) t
  (** Data that lives only while its key does. *)

  val query : ('k, 'd) t -> 'k -> 'd option
  (** The data, if it lives and was made with physically the same key. *)

  (** Weak tables that use the given equality and hash. *)
  module Make (H : Hashtbl.HashedType) :
    S with type key = H.t

  (** Weak tables that use the given equality and seeded hash. *)
  module MakeSeeded (H : Hashtbl.SeededHashedType) :
    SeededS with type key = H.t

  (** Mutable lists of ephemerons, searched by physical equality. *)
  module Bucket : sig
    type ('k, 'd) t

    val make : unit -> ('k, 'd) t
    (** An empty list. *)

    val add : ('k, 'd) t -> 'k -> 'd -> unit
    (** Puts an ephemeron in front. *)

    val remove : ('k, 'd) t -> 'k -> unit
    (** Removes the first ephemeron that matches, if any. *)

    val find : ('k, 'd) t -> 'k -> 'd option
    (** The data of the first ephemeron that matches, if any. *)

    val length : ('k, 'd) t -> int
    (** The number of ephemerons, dead ones included. *)

    val clear : ('k, 'd) t -> unit
    (** Removes every ephemeron. *)
  end
end

(** Ephemerons with two keys. *)
module K2 : sig
  type ('k1, 'k2, 'd) t

  val make : 'k1 -> 'k2 -> 'd -> ('k1, 'k2, 'd) t
  (** Data that lives only while both keys do. *)

  val query : ('k1, 'k2, 'd) t -> 'k1 -> 'k2 -> 'd option
  (** The data, if it lives and was made with physically the same keys. *)

  (** Weak tables that use the given equality and hash. *)
  module Make (H1 : Hashtbl.HashedType) (H2 : Hashtbl.HashedType) :
    S with type key = H1.t * H2.t

  (** Weak tables that use the given equality and seeded hash. *)
  module MakeSeeded (H1 : Hashtbl.SeededHashedType) (H2 : Hashtbl.SeededHashedType) :
    SeededS with type key = H1.t * H2.t

  (** Mutable lists of ephemerons, searched by physical equality. *)
  module Bucket : sig
    type ('k1, 'k2, 'd) t

    val make : unit -> ('k1, 'k2, 'd) t
    (** An empty list. *)

    val add : ('k1, 'k2, 'd) t -> 'k1 -> 'k2 -> 'd -> unit
    (** Puts an ephemeron in front. *)

    val remove : ('k1, 'k2, 'd) t -> 'k1 -> 'k2 -> unit
    (** Removes the first ephemeron that matches, if any. *)

    val find : ('k1, 'k2, 'd) t -> 'k1 -> 'k2 -> 'd option
    (** The data of the first ephemeron that matches, if any. *)

    val length : ('k1, 'k2, 'd) t -> int
    (** The number of ephemerons, dead ones included. *)

    val clear : ('k1, 'k2, 'd) t -> unit
    (** Removes every ephemeron. *)
  end
end

(** Ephemerons with an array of keys. *)
module Kn : sig
  type ('k, 'd) t

  val make : 'k array -> 'd -> ('k, 'd) t
  (** Data that lives only while all its keys do. *)

  val query : ('k, 'd) t -> 'k array -> 'd option
  (** The data, if it lives and was made with physically the same keys. *)

  (** Weak tables that use the given equality and hash. *)
  module Make (H : Hashtbl.HashedType) :
    S with type key = H.t array

  (** Weak tables that use the given equality and seeded hash. *)
  module MakeSeeded (H : Hashtbl.SeededHashedType) :
    SeededS with type key = H.t array

  (** Mutable lists of ephemerons, searched by physical equality. *)
  module Bucket : sig
    type ('k, 'd) t

    val make : unit -> ('k, 'd) t
    (** An empty list. *)

    val add : ('k, 'd) t -> 'k array -> 'd -> unit
    (** Puts an ephemeron in front. *)

    val remove : ('k, 'd) t -> 'k array -> unit
    (** Removes the first ephemeron that matches, if any. *)

    val find : ('k, 'd) t -> 'k array -> 'd option
    (** The data of the first ephemeron that matches, if any. *)

    val length : ('k, 'd) t -> int
    (** The number of ephemerons, dead ones included. *)

    val clear : ('k, 'd) t -> unit
    (** Removes every ephemeron. *)
  end
end
