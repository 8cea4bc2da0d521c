type t = Int of int | Text of string | Table of Table.t

(** The second value, unless both are tables, which are merged. *)
val merge : t -> t -> t

(** The value on one line. *)
val to_string : t -> string
