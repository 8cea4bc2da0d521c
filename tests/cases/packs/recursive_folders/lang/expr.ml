type t = Int of int | Block of Stmt.Syntax.t list * t

let () = Log.line "init Expr"
let rec eval = function Int n -> n | Block (body, last) -> List.iter Stmt.Run.one body; eval last
