(* No effect can be performed, so the effect cases never run. *)
let handle body on_value on_exception _ = match body () with x -> on_value x | exception e -> on_exception e
