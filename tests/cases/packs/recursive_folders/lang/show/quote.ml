let () = Log.line "init Quote"
let text text = "<" ^ text ^ ">"
