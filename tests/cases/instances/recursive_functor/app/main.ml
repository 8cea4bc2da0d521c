module Same = Walk.Twice (struct let step t = t end) (struct let text = "same " end)

let () = print_endline (Walk.Tree.grow (Node Leaf))
let () = print_endline (Same.run (Node Leaf))
