type t

val find : Key.t -> t
val compare : t -> t -> int
val number : t -> int
