let () = Store.Cell.(set "kept"; Option.iter print_endline (get ()); print_int (same (length "ab")); print_newline ())
