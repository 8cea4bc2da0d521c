type t

val less : t -> t -> bool
