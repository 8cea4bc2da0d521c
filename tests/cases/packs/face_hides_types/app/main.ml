module Twos = Counter (struct let size = 2 end)
module Copy = Twos.State_copy
let () =
  let state = Copy.make () in
  ignore (Twos.step state);
  Printf.printf "%d %s %d %d\n" (Twos.step state) (Twos.label (Twos.make ())) Twos.Limits.top Copy.Limits.top
