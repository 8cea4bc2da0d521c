include Set.S with type elt = Node.t
