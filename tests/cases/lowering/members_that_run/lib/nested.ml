let () = print_endline "nested"

module Inner = struct external parse : string -> int = "caml_int_of_string" end
