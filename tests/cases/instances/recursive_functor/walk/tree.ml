type t = Leaf | Node of t

let rec size = function Leaf -> 0 | Node t -> 1 + size t

let grow tree =
  let module T = Twice (struct let step t = Tree.Node t end) (struct let text = "grown " end) in
  T.run tree
