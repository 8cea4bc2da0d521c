external globals : unit -> Obj.t = "caml_get_global_data"

let () = try ignore (globals ()) with Failure message -> print_endline message
