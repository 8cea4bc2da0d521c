let () = print_endline "c_function"

external parse : string -> int = "caml_int_of_string"
