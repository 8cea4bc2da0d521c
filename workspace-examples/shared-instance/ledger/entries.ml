let entries = Queue.create ()
let record reason amount = Queue.add (reason, amount) entries

let print () =
  let line (reason, amount) = Printf.printf "%-16s %4d %s\n" reason amount Currency.code in
  Queue.iter line entries;
  line ("balance", Queue.fold (fun sum (_, amount) -> sum + amount) 0 entries)
