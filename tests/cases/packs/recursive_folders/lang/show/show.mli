val expr : Expr.t -> string
