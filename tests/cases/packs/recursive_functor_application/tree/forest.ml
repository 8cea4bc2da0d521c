include Set.Make (Node)
