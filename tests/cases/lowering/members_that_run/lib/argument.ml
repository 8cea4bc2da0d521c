let () = print_endline "argument"

external parse : string -> int = "caml_int_of_string"
