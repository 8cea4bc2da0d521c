let expr expr = Quote.text (string_of_int (Expr.eval expr))
