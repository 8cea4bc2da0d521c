(** Lists whose elements are computed on demand, anew at each traversal. A function of two sequences
    stops with the shorter, unless it compares or joins them. *)

type 'a t = unit -> 'a node

and +'a node = Nil | Cons of 'a * 'a t
(** The result of asking for the first element. *)

val uncons : 'a t -> ('a * 'a t) option
(** The first element and the rest, if any. *)

val fold_lefti : ('acc -> int -> 'a -> 'acc) -> 'acc -> 'a t -> 'acc
(** Like [fold_left], with each element's index. *)

val find : ('a -> bool) -> 'a t -> 'a option
(** The first element that passes a test, if any. *)

val empty : 'a t
(** No elements. *)

val return : 'a -> 'a t
(** One element. *)

val init : int -> (int -> 'a) -> 'a t
(** [f 0] to [f (n - 1)]. *)

val unfold : ('b -> ('a * 'b) option) -> 'b -> 'a t
(** The elements that a step function gives from a seed, until it gives [None]. *)

val repeat : 'a -> 'a t
(** One value, without end. *)

val forever : (unit -> 'a) -> 'a t
(** The results of calling a function again and again. *)

val cycle : 'a t -> 'a t
(** The elements, over and over. *)

val iterate : ('a -> 'a) -> 'a -> 'a t
(** [x], [f x], [f (f x)] and so on. *)

val map : ('a -> 'b) -> 'a t -> 'b t
(** The images of the elements. *)

val scan : ('b -> 'a -> 'b) -> 'b -> 'a t -> 'b t
(** Every accumulator of a [fold_left], starting with the first. *)

val group : ('a -> 'a -> bool) -> 'a t -> 'a t t
(** The runs of adjacent elements that match the first of their run. *)

val memoize : 'a t -> 'a t
(** The same elements, each computed at most once. *)

exception Forced_twice
(** A part of a sequence from [once] was traversed again. *)

val once : 'a t -> 'a t
(** The same elements, for a single traversal. *)

val transpose : 'a t t -> 'a t t
(** The columns of a sequence of rows. *)

val append : 'a t -> 'a t -> 'a t
(** One sequence, and then the other. *)

val concat : 'a t t -> 'a t
(** Joins a sequence of sequences. *)

val flat_map : ('a -> 'b t) -> 'a t -> 'b t
(** Another name for [concat_map]. *)

val zip : 'a t -> 'b t -> ('a * 'b) t
(** Pairs the elements at each index. *)

val interleave : 'a t -> 'a t -> 'a t
(** Takes from each in turn, and then what remains of the longer. *)

val sorted_merge : ('a -> 'a -> int) -> 'a t -> 'a t -> 'a t
(** Merges two sorted sequences; on a tie, the first one's element leads. *)

val product : 'a t -> 'b t -> ('a * 'b) t
(** Every pair of elements, in an order that suits infinite sequences. *)

val map_product : ('a -> 'b -> 'c) -> 'a t -> 'b t -> 'c t
(** The images of the pairs of [product]. *)

val unzip : ('a * 'b) t -> 'a t * 'b t
(** Another name for [split]. *)

val of_dispenser : (unit -> 'a option) -> 'a t
(** The values that a function gives, until it gives [None]. *)

val to_dispenser : 'a t -> unit -> 'a option
(** A function that gives the next element at each call. *)

val ints : int -> int t
(** The integers from this one upwards. *)

val is_empty : 'a t -> bool
(** Whether there are no elements. *)

val length : 'a t -> int
(** The number of elements. *)

val iter : ('a -> unit) -> 'a t -> unit
(** Calls a function on each element, first to last. *)

val fold_left : ('acc -> 'a -> 'acc) -> 'acc -> 'a t -> 'acc
(** Accumulates over the elements, first to last. *)

val iteri : (int -> 'a -> unit) -> 'a t -> unit
(** Like [iter], with each element's index. *)

val for_all : ('a -> bool) -> 'a t -> bool
(** Whether every element passes a test. *)

val exists : ('a -> bool) -> 'a t -> bool
(** Whether some element passes a test. *)

val find_index : ('a -> bool) -> 'a t -> int option
(** The index of the first element that passes a test, if any. *)

val find_map : ('a -> 'b option) -> 'a t -> 'b option
(** The first image that is not [None]. *)

val find_mapi : (int -> 'a -> 'b option) -> 'a t -> 'b option
(** Like [find_map], with each element's index. *)

val iter2 : ('a -> 'b -> unit) -> 'a t -> 'b t -> unit
(** Like [iter], over pairs of elements. *)

val fold_left2 : ('acc -> 'a -> 'b -> 'acc) -> 'acc -> 'a t -> 'b t -> 'acc
(** Like [fold_left], over pairs of elements. *)

val for_all2 : ('a -> 'b -> bool) -> 'a t -> 'b t -> bool
(** Like [for_all], over pairs of elements. *)

val exists2 : ('a -> 'b -> bool) -> 'a t -> 'b t -> bool
(** Like [exists], over pairs of elements. *)

val equal : ('a -> 'b -> bool) -> 'a t -> 'b t -> bool
(** Whether the lists have one length and pairwise equal elements. *)

val compare : ('a -> 'b -> int) -> 'a t -> 'b t -> int
(** Lexicographic order, from an order on elements. *)

val cons : 'a -> 'a t -> 'a t
(** Puts an element in front. *)

val mapi : (int -> 'a -> 'b) -> 'a t -> 'b t
(** Like [map], with each element's index. *)

val filter : ('a -> bool) -> 'a t -> 'a t
(** The elements that pass a test. *)

val filter_map : ('a -> 'b option) -> 'a t -> 'b t
(** The images that are not [None]. *)

val take : int -> 'a t -> 'a t
(** At most this many elements from the front. *)

val drop : int -> 'a t -> 'a t
(** What [take] leaves. *)

val take_while : ('a -> bool) -> 'a t -> 'a t
(** The longest prefix whose elements pass a test. *)

val drop_while : ('a -> bool) -> 'a t -> 'a t
(** What [take_while] leaves. *)

val concat_map : ('a -> 'b t) -> 'a t -> 'b t
(** Joins the images of the elements. *)

val map2 : ('a -> 'b -> 'c) -> 'a t -> 'b t -> 'c t
(** Like [map], over pairs of elements. *)

val split : ('a * 'b) t -> 'a t * 'b t
(** The first parts of the pairs, and their second parts. *)

val partition_map : ('a -> ('b, 'c) Either.t) -> 'a t -> 'b t * 'c t
(** The images that are [Left], and those that are [Right]. *)

val partition : ('a -> bool) -> 'a t -> 'a t * 'a t
(** The elements that pass a test, and those that fail it. *)
