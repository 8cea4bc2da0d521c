type tree = Leaf | Node of tree * tree

let[@tail_mod_cons] rec copy = function
  | Node (left, right) -> Node (copy left, copy right)
  | Leaf -> Leaf
