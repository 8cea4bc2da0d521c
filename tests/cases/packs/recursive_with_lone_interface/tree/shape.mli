type t = Leaf | Node of Walk.t

module Labels : sig
  type t = Walk.t option
end
