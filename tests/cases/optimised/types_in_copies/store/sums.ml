let swap a i j = let x = a.(i) in a.(i) <- a.(j); a.(j) <- x
let[@inline never] put (a : Item.t array) i (x : Item.t) = if i > 0 then a.(i) <- x
let[@inline never] step a = put a 1 (Item.add a.(0) a.(2)); swap a 0 2
