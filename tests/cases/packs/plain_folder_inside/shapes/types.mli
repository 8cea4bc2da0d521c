type side = Side of Number.t
module Inner : sig type t = side list end
module type SHAPE = sig val area : side -> Number.t end
