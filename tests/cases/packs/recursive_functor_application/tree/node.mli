type t = Leaf of int | Branch of Forest.t
val compare : t -> t -> int
val size : Node.t -> int
