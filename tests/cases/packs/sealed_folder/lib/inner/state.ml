let () = print_endline "init State"
let count = ref 0
