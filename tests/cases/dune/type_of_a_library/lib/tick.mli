type t

val first : t
