type t
val compare : t -> t -> int
