let print () = print_endline Source.name
