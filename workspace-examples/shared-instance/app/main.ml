module Euros = Ledger (struct
  let code = "EUR"
end)

module Shop = Sales (Euros.Entries)
module Service = Returns (Euros.Entries)

let () =
  Shop.Till.sell "lamp" 40;
  Shop.Till.sell "chair" 85;
  Service.Desk.refund "lamp" 40;
  Euros.Entries.print ()
