module Text = String

module type Maker = functor (X : sig val n : int end) -> sig val twice : int end
