exception Stopped

let () = Log.line "init Run"
let one = function Syntax.Print expr -> Log.line (Show.expr expr) | Stop -> raise Stopped
