let () = print_endline (Lib.Show.cell Lib.Cell.full)
