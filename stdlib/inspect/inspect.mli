(** Shows how any value is laid out in memory. *)

val to_string : ?depth:int -> 'a -> string
(** One line for each block and field: a block's header, tag and size, and a closure's arity and environment. A block
    is shown once and numbered, so sharing and cycles are visible. Blocks below [depth], 16 by default, are left out. *)

val print : ?depth:int -> 'a -> unit
(** Writes [to_string] to standard output. *)

val arity : ('a -> 'b) -> int
(** How many arguments a function takes at once; negative if it takes them as a tuple. *)
