type t

val one : t
val show : t -> string
