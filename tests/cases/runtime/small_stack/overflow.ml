(* A handler finds its variables intact after the stack overflows, as often as it does. *)
let rec dive n = if n < 0 then [] else ref n :: dive (n + 1)

let[@inline never] attempt label weight =
  let kept = [ label; string_of_float weight ] and scaled = weight *. 2. in
  try ignore (dive 0) with Stack_overflow -> Printf.printf "%s %g\n" (String.concat " " kept) scaled

let () =
  attempt "first" 1.5;
  attempt "second" 2.5
