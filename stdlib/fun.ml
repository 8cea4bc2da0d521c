external id : 'a -> 'a = "%identity"

exception Finally_raised of exn

let () =
  Printexc.register_printer (function
    | Finally_raised e -> Some ("Fun.Finally_raised: " ^ Printexc.to_string e)
    | _ -> None)

let const x _ = x
let compose f g x = f (g x)
let flip f x y = f y x
let negate p x = not (p x)

let clean_up finally =
  try finally ()
  with e -> Printexc.raise_with_backtrace (Finally_raised e) (Printexc.get_raw_backtrace ())

let protect ~finally work =
  match work () with
  | result ->
    clean_up finally;
    result
  | exception e ->
    let backtrace = Printexc.get_raw_backtrace () in
    clean_up finally;
    Printexc.raise_with_backtrace e backtrace
