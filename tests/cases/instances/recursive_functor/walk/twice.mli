val run : Tree.t -> string
