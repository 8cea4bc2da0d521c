type entry = { reason : string; amount : int }

exception Overdrawn

let posted = Queue.create ()
let entries () = List.of_seq (Queue.to_seq posted)
let balance () = Queue.fold (fun sum entry -> sum + entry.amount) 0 posted

let post reason amount =
  if balance () + amount < 0 then raise Overdrawn;
  let entry = { reason; amount } in
  Queue.add entry posted;
  entry
