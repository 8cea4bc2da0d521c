module Ones = Counters (struct let size = 1 end)
module Tens = Counters (struct let size = 10 end)

let () = Printf.printf "%d %d\n" (Ones.Counter.make 5)#next (Tens.Counter.make 5)#next
