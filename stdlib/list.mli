(** Immutable singly linked lists. A function of two lists raises [Invalid_argument] if their
    lengths differ, unless it compares or merges them. *)

type 'a t = 'a list = [] | ( :: ) of 'a * 'a list

val length : 'a list -> int
(** The number of elements. *)

val compare_lengths : 'a list -> 'b list -> int
(** Compares two lengths, walking no further than the shorter list. *)

val compare_length_with : 'a list -> int -> int
(** Compares the length with a number, walking no further than that. *)

val is_empty : 'a list -> bool
(** Whether there are no elements. *)

val cons : 'a -> 'a list -> 'a list
(** Puts an element in front. *)

val hd : 'a list -> 'a
(** The first element; raises [Failure] if there is none. *)

val tl : 'a list -> 'a list
(** All but the first element; raises [Failure] if there is none. *)

val nth : 'a list -> int -> 'a
(** The element at an index from 0; raises [Failure] past the end. *)

val nth_opt : 'a list -> int -> 'a option
(** The element at an index from 0, if the list is long enough. *)

val rev : 'a list -> 'a list
(** The elements in reverse order. *)

val init : int -> (int -> 'a) -> 'a list
(** The list of [f 0] to [f (n - 1)], computed in that order. *)

val append : 'a list -> 'a list -> 'a list
(** Joins two lists. *)

val rev_append : 'a list -> 'a list -> 'a list
(** Reverses the first list onto the front of the second. *)

val concat : 'a list list -> 'a list
(** Joins a list of lists. *)

val flatten : 'a list list -> 'a list
(** Another name for [concat]. *)

val equal : ('a -> 'a -> bool) -> 'a list -> 'a list -> bool
(** Whether the lists have one length and pairwise equal elements. *)

val compare : ('a -> 'a -> int) -> 'a list -> 'a list -> int
(** Lexicographic order, from an order on elements. *)

val iter : ('a -> unit) -> 'a list -> unit
(** Calls a function on each element, first to last. *)

val iteri : (int -> 'a -> unit) -> 'a list -> unit
(** Like [iter], with each element's index. *)

val map : ('a -> 'b) -> 'a list -> 'b list
(** The images of the elements, computed first to last. *)

val mapi : (int -> 'a -> 'b) -> 'a list -> 'b list
(** Like [map], with each element's index. *)

val rev_map : ('a -> 'b) -> 'a list -> 'b list
(** The images of the elements, in reverse order. *)

val filter_map : ('a -> 'b option) -> 'a list -> 'b list
(** The images that are not [None]. *)

val concat_map : ('a -> 'b list) -> 'a list -> 'b list
(** Joins the images of the elements. *)

val fold_left_map : ('acc -> 'a -> 'acc * 'b) -> 'acc -> 'a list -> 'acc * 'b list
(** Maps while passing an accumulator from first to last. *)

val fold_left : ('acc -> 'a -> 'acc) -> 'acc -> 'a list -> 'acc
(** Accumulates over the elements, first to last. *)

val fold_right : ('a -> 'acc -> 'acc) -> 'a list -> 'acc -> 'acc
(** Accumulates over the elements, last to first. *)

val iter2 : ('a -> 'b -> unit) -> 'a list -> 'b list -> unit
(** Like [iter], over pairs of elements. *)

val map2 : ('a -> 'b -> 'c) -> 'a list -> 'b list -> 'c list
(** Like [map], over pairs of elements. *)

val rev_map2 : ('a -> 'b -> 'c) -> 'a list -> 'b list -> 'c list
(** Like [rev_map], over pairs of elements. *)

val fold_left2 : ('acc -> 'a -> 'b -> 'acc) -> 'acc -> 'a list -> 'b list -> 'acc
(** Like [fold_left], over pairs of elements. *)

val fold_right2 : ('a -> 'b -> 'acc -> 'acc) -> 'a list -> 'b list -> 'acc -> 'acc
(** Like [fold_right], over pairs of elements. *)

val for_all : ('a -> bool) -> 'a list -> bool
(** Whether every element passes a test. *)

val exists : ('a -> bool) -> 'a list -> bool
(** Whether some element passes a test. *)

val for_all2 : ('a -> 'b -> bool) -> 'a list -> 'b list -> bool
(** Like [for_all], over pairs of elements. *)

val exists2 : ('a -> 'b -> bool) -> 'a list -> 'b list -> bool
(** Like [exists], over pairs of elements. *)

val mem : 'a -> 'a list -> bool
(** Whether some element is structurally equal to this one. *)

val memq : 'a -> 'a list -> bool
(** Whether some element is physically equal to this one. *)

val find : ('a -> bool) -> 'a list -> 'a
(** The first element that passes a test; raises [Not_found]. *)

val find_opt : ('a -> bool) -> 'a list -> 'a option
(** The first element that passes a test, if any. *)

val find_index : ('a -> bool) -> 'a list -> int option
(** The index of the first element that passes a test, if any. *)

val find_map : ('a -> 'b option) -> 'a list -> 'b option
(** The first image that is not [None]. *)

val find_mapi : (int -> 'a -> 'b option) -> 'a list -> 'b option
(** Like [find_map], with each element's index. *)

val filter : ('a -> bool) -> 'a list -> 'a list
(** The elements that pass a test. *)

val find_all : ('a -> bool) -> 'a list -> 'a list
(** Another name for [filter]. *)

val filteri : (int -> 'a -> bool) -> 'a list -> 'a list
(** Like [filter], with each element's index. *)

val take : int -> 'a list -> 'a list
(** At most this many elements from the front. *)

val drop : int -> 'a list -> 'a list
(** What [take] leaves. *)

val take_while : ('a -> bool) -> 'a list -> 'a list
(** The longest prefix whose elements pass a test. *)

val drop_while : ('a -> bool) -> 'a list -> 'a list
(** What [take_while] leaves. *)

val partition : ('a -> bool) -> 'a list -> 'a list * 'a list
(** The elements that pass a test, and those that fail it. *)

val partition_map : ('a -> ('b, 'c) Either.t) -> 'a list -> 'b list * 'c list
(** The images that are [Left], and those that are [Right]. *)

val assoc : 'a -> ('a * 'b) list -> 'b
(** The value first paired with a key; raises [Not_found]. *)

val assoc_opt : 'a -> ('a * 'b) list -> 'b option
(** The value first paired with a key, if any. *)

val assq : 'a -> ('a * 'b) list -> 'b
(** Like [assoc], by physical equality. *)

val assq_opt : 'a -> ('a * 'b) list -> 'b option
(** Like [assoc_opt], by physical equality. *)

val mem_assoc : 'a -> ('a * 'b) list -> bool
(** Whether some pair has this key. *)

val mem_assq : 'a -> ('a * 'b) list -> bool
(** Like [mem_assoc], by physical equality. *)

val remove_assoc : 'a -> ('a * 'b) list -> ('a * 'b) list
(** Leaves out the first pair with this key. *)

val remove_assq : 'a -> ('a * 'b) list -> ('a * 'b) list
(** Like [remove_assoc], by physical equality. *)

val split : ('a * 'b) list -> 'a list * 'b list
(** The first parts of the pairs, and their second parts. *)

val combine : 'a list -> 'b list -> ('a * 'b) list
(** Pairs the elements at each index. *)

val sort : ('a -> 'a -> int) -> 'a list -> 'a list
(** Sorts upwards by a comparison, keeping the order of equal elements. *)

val stable_sort : ('a -> 'a -> int) -> 'a list -> 'a list
(** Another name for [sort]. *)

val fast_sort : ('a -> 'a -> int) -> 'a list -> 'a list
(** Another name for [sort]. *)

val sort_uniq : ('a -> 'a -> int) -> 'a list -> 'a list
(** Like [sort], keeping one of each group of equal elements. *)

val merge : ('a -> 'a -> int) -> 'a list -> 'a list -> 'a list
(** Merges two sorted lists; on a tie, the first list's element leads. *)

val to_seq : 'a list -> 'a Seq.t
(** The elements, on demand. *)

val of_seq : 'a Seq.t -> 'a list
(** Collects a sequence. *)
