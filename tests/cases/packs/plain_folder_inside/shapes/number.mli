type t
val of_int : int -> t
val mul : t -> t -> t
val to_string : t -> string
