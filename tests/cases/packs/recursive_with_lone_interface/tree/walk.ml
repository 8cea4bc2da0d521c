module S = Shape

type t = S.t list

let rec depth = function S.Leaf -> 0 | Node all -> 1 + List.fold_left max 0 (List.map depth all)
