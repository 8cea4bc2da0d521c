type t = Leaf of int | Branch of Forest.t
let compare a b = match (a, b) with Branch a, Branch b -> Forest.compare a b | _ -> Stdlib.compare a b
let rec size = function Leaf _ -> 1 | Branch all -> Forest.fold (fun node n -> n + size node) all 0
