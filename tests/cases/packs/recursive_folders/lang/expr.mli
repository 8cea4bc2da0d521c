type t = Int of int | Block of Stmt.Syntax.t list * t

val eval : t -> int
