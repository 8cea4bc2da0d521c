let print (item, cents) = print_endline (Layout.Row.justify ~width:20 item (Money.Price.to_string cents))

let () =
  List.iter print Misc.basket;
  print ("total", List.fold_left (fun sum (_, cents) -> sum + cents) 0 Misc.basket)
