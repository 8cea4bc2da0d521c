let () = Printf.printf "let text = \"%d\"" (int_of_string Sys.argv.(1) + int_of_string Sys.argv.(2))
