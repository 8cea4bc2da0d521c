open Tree
let () = Printf.printf "%d\n" (Node.size (Branch (Forest.of_list [ Leaf 1; Leaf 2; Leaf 1 ])))
