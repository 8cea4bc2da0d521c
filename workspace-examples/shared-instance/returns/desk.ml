(** Pays back the price of an item. *)
let refund item price = Book.record ("refunded " ^ item) (-price)
