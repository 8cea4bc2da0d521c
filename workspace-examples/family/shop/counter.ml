let sell = Sales.Till.sell
let refund = Returns.Desk.refund

let close () =
  Printf.printf "Closing the shop that takes %s\n" Currency.code;
  Reports.Statement.print ()
