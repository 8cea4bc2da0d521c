type receipt = Ledger.Book.entry

let sell item price = Ledger.Book.post ("sold " ^ item) price
let entry receipt = receipt
