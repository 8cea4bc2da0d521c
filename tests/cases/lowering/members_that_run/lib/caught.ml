let () = print_endline "caught"

exception E
