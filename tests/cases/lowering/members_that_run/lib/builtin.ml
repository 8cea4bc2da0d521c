let () = print_endline "builtin"

external same : int -> int = "%identity"
