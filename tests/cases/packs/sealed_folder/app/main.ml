module A = Lib (struct let step = 2 end)
module B = Lib (struct let step = 5 end)

let () = ignore (A.Desk.take ())
let () = Printf.printf "%d %d\n" (A.Inner.Ticket.to_int (A.Desk.take ())) (B.Inner.Ticket.to_int (B.Desk.take ()))
