type t

val now : t
