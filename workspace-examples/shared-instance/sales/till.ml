(** Takes the price of an item. *)
let sell item price = Book.record ("sold " ^ item) price
