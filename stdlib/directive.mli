(** The text between the angle brackets of an [@] directive. Private to the library. *)

val sizes : string -> int -> int -> (int list * int) option
(** [sizes s i stop] is the integers between the brackets at [i], and the index that follows the
    brackets, if they are there and hold nothing else but spaces. *)

val box : string -> int -> int -> int * CamlinternalFormatBasics.block_type
(** [box s start stop] is the indentation and the kind that a description such as [hov 2] names.
    Raises [Failure] if it names none. *)
