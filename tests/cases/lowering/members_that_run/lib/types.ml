let () = print_endline "types"

type t = A
let n = 1
