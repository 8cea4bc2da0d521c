let refund receipt =
  match Ledger.Book.post "refund" (-(Sales.Till.entry receipt).amount) with
  | _ -> true
  | exception Ledger.Book.Overdrawn -> false
