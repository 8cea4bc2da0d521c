type t = Print of Expr.t | Stop

let () = Log.line "init Syntax"
