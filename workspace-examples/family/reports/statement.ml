let line reason amount = Printf.printf "%-12s %7s %s\n" reason (Currency.show amount) Currency.code

let print () =
  List.iter (fun (entry : Ledger.Book.entry) -> line entry.reason entry.amount) (Ledger.Book.entries ());
  line "balance" (Ledger.Book.balance ())
