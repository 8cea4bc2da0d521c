(** What the hash tables of [Hashtbl] and [Ephemeron] share. Private to the library. *)

val width_for : int -> int
(** How many buckets a table starts with, given the size that its maker expects: a power of two. *)

val histogram : int array -> int array
(** How many buckets have each length up to the greatest, given the length of each. *)
