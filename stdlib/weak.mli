(** Arrays and sets that do not keep their elements alive. An index or range outside an array raises
    [Invalid_argument]. *)

type !'a t

val create : int -> 'a t
(** An array of this many empty cells. *)

val length : 'a t -> int
(** The number of cells. *)

val set : 'a t -> int -> 'a option -> unit
(** Fills or empties a cell. *)

val get : 'a t -> int -> 'a option
(** A cell's contents, unless it is empty or they have been collected. *)

val get_copy : 'a t -> int -> 'a option
(** Like [get], giving a shallow copy. *)

val check : 'a t -> int -> bool
(** Whether [get] would give something. *)

val fill : 'a t -> int -> int -> 'a option -> unit
(** [fill w pos len x] sets [len] cells from [pos]. *)

val blit : 'a t -> int -> 'a t -> int -> int -> unit
(** Copies a range of cells, as [Array.blit] does. *)

(** Hash sets that forget the members to which nothing else refers. *)
module type S = sig
  type data
  type t

  val create : int -> t
  (** An empty set for about this many members. *)

  val clear : t -> unit
  (** Removes every member. *)

  val merge : t -> data -> data
  (** The member that equals a value, which is added if there is none. *)

  val add : t -> data -> unit
  (** Adds a value, even if it equals a member. *)

  val remove : t -> data -> unit
  (** Removes one member that equals a value, if any. *)

  val find : t -> data -> data
  (** A member that equals a value; raises [Not_found]. *)

  val find_opt : t -> data -> data option
  (** A member that equals a value, if any. *)

  val find_all : t -> data -> data list
  (** Every member that equals a value. *)

  val mem : t -> data -> bool
  (** Whether a member equals a value. *)

  val iter : (data -> unit) -> t -> unit
  (** Calls a function on each member, in no set order. *)

  val fold : (data -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  (** Accumulates over the members, in no set order. *)

  val count : t -> int
  (** The number of members. *)

  val stats : t -> int * int * int * int * int * int
  (** The buckets, the members, and the total, least, median and greatest length of a bucket. *)
end

(** Weak sets that use the given equality and hash. *)
module Make (H : Hashtbl.HashedType) : S with type data = H.t
