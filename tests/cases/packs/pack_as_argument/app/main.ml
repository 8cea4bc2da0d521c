module Use (F : functor (I : Set.OrderedType) -> sig module Pair : sig type t = { left : I.t; right : I.t } val items : t -> Set.Make(I).t end end) = struct
  module P = F (Int)
  module Ints = Set.Make (Int)
  let size = Ints.cardinal (P.Pair.items { left = 1; right = 2 })
end
module U = Use (Pairs)
module A = Pairs (Int)
let pair : Pairs(Int).Pair.t = { A.Pair.left = 1; right = 1 }
module type RESULT = module type of Pairs (String)
let m = (module Pairs (String) : RESULT)
let () = let module M = (val m) in Printf.printf "%d %d %d\n" U.size (A.Pair.Items.cardinal (A.Pair.items pair)) (M.Pair.Items.cardinal M.Pair.Items.empty)
