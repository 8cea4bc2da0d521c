module Copy = struct include Tree.Shape end

let none : Copy.Labels.t = None
let () = Printf.printf "%d\n" (Tree.Walk.depth Copy.(Node [ Node (Option.value none ~default:[]); Leaf ]))
