put m.ml 'let show x =' \
  '  Printf.printf "%d %ld %Ld\n" (int_of_float x) (Int32.of_float x) (Int64.of_float x)' \
  'let () = List.iter (fun x -> show (Sys.opaque_identity x)) [ nan; 1e30; -1e30; 3e9; -2.5 ]' \
  'let () = Printf.printf "%Ld %h\n" (Int64.of_float 1e30) (0. /. 0.)'
pannier run m.ml
pannier run --release m.ml | tail -1
