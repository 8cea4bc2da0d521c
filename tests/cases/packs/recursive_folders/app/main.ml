module L = Lang (struct let line = print_endline end)

let () =
  try ignore (L.Expr.eval (Block ([ Print (Block ([ Print (Int 1) ], Int 2)); Stop ], Int 0)))
  with error -> print_endline (Printexc.to_string error)
