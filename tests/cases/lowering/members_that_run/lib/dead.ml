let () = print_endline "dead"

let n = 1
