type t = Shape.t list

val depth : Shape.t -> int
