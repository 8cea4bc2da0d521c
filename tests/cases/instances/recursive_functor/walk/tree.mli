type t = Leaf | Node of t

val size : t -> int
val grow : t -> string
