(** Reads an expression such as [2 * (x - 1)], or says what is wrong with it. *)
val expression : string -> (Expr.t, string) result
