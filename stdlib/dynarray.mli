(** Arrays that grow and shrink at their end. A bad index, a negative size, or a change of length
    during a traversal raises [Invalid_argument]. *)

type !'a t

val create : unit -> 'a t
(** An empty array. *)

val get_last : 'a t -> 'a
(** The last element; raises [Invalid_argument] if there is none. *)

val find_last : 'a t -> 'a option
(** The last element, if any. *)

val add_last : 'a t -> 'a -> unit
(** Adds an element at the end. *)

val append_array : 'a t -> 'a array -> unit
(** Adds the elements of an array. *)

val append_list : 'a t -> 'a list -> unit
(** Adds the elements of a list. *)

val append : 'a t -> 'a t -> unit
(** Adds the elements of the second to the first. *)

val append_seq : 'a t -> 'a Seq.t -> unit
(** Adds the elements of a sequence. *)

val append_iter : 'a t -> (('a -> unit) -> 'x -> unit) -> 'x -> unit
(** Adds the elements that an iterator visits. *)

val blit : src:'a t -> src_pos:int -> dst:'a t -> dst_pos:int -> len:int -> unit
(** Copies a range; [dst] grows if the range passes its end. *)

val pop_last_opt : 'a t -> 'a option
(** Removes and gives the last element, if any. *)

val pop_last : 'a t -> 'a
(** Removes and gives the last element; raises [Not_found]. *)

val remove_last : 'a t -> unit
(** Removes the last element, if any. *)

val truncate : 'a t -> int -> unit
(** Keeps at most this many elements. *)

val clear : 'a t -> unit
(** Removes every element, keeping the storage. *)

val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int
(** An order by length, and then by elements. *)

val of_array : 'a array -> 'a t
(** An array's elements. *)

val to_array : 'a t -> 'a array
(** The elements as an array. *)

val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool
(** Whether the arrays have one length and pairwise equal elements. *)

val to_seq_reentrant : 'a t -> 'a Seq.t
(** Like [to_seq], allowing the length to change. *)

val to_seq_rev : 'a t -> 'a Seq.t
(** The elements from last to first, on demand. *)

val to_seq_rev_reentrant : 'a t -> 'a Seq.t
(** Like [to_seq_rev], allowing the length to change. *)

val capacity : 'a t -> int
(** How many elements fit in the present storage. *)

val ensure_capacity : 'a t -> int -> unit
(** Makes room for this many elements in all. *)

val ensure_extra_capacity : 'a t -> int -> unit
(** Makes room for this many more elements. *)

val fit_capacity : 'a t -> unit
(** Shrinks the storage to the length. *)

val set_capacity : 'a t -> int -> unit
(** Sets the size of the storage, dropping the elements that do not fit. *)

val reset : 'a t -> unit
(** Removes every element, and gives up the storage. *)

val make : int -> 'a -> 'a t
(** An array of this length that holds one value throughout. *)

val init : int -> (int -> 'a) -> 'a t
(** The array of [f 0] to [f (n - 1)], computed in that order. *)

val get : 'a t -> int -> 'a
(** The element at an index from 0. *)

val set : 'a t -> int -> 'a -> unit
(** Replaces the element at an index from 0. *)

val length : 'a t -> int
(** The number of elements. *)

val is_empty : 'a t -> bool
(** Whether there are no elements. *)

val copy : 'a t -> 'a t
(** A new array with the same elements. *)

val iter : ('a -> unit) -> 'a t -> unit
(** Calls a function on each element, first to last. *)

val iteri : (int -> 'a -> unit) -> 'a t -> unit
(** Like [iter], with each element's index. *)

val map : ('a -> 'b) -> 'a t -> 'b t
(** The images of the elements, computed first to last. *)

val mapi : (int -> 'a -> 'b) -> 'a t -> 'b t
(** Like [map], with each element's index. *)

val fold_left : ('acc -> 'a -> 'acc) -> 'acc -> 'a t -> 'acc
(** Accumulates over the elements, first to last. *)

val fold_right : ('a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
(** Accumulates over the elements, last to first. *)

val filter : ('a -> bool) -> 'a t -> 'a t
(** The elements that pass a test. *)

val filter_map : ('a -> 'b option) -> 'a t -> 'b t
(** The images that are not [None]. *)

val exists : ('a -> bool) -> 'a t -> bool
(** Whether some element passes a test. *)

val for_all : ('a -> bool) -> 'a t -> bool
(** Whether every element passes a test. *)

val mem : 'a -> 'a t -> bool
(** Whether some element is structurally equal to this one. *)

val memq : 'a -> 'a t -> bool
(** Whether some element is physically equal to this one. *)

val find_opt : ('a -> bool) -> 'a t -> 'a option
(** The first element that passes a test, if any. *)

val find_index : ('a -> bool) -> 'a t -> int option
(** The index of the first element that passes a test, if any. *)

val find_map : ('a -> 'b option) -> 'a t -> 'b option
(** The first image that is not [None]. *)

val find_mapi : (int -> 'a -> 'b option) -> 'a t -> 'b option
(** Like [find_map], with each element's index. *)

val of_list : 'a list -> 'a t
(** A list's elements as an array. *)

val to_list : 'a t -> 'a list
(** The elements as a list. *)

val of_seq : 'a Seq.t -> 'a t
(** Collects a sequence. *)

val to_seq : 'a t -> 'a Seq.t
(** The elements, on demand. *)
