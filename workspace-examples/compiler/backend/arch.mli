type register

(** Where the function's argument arrives. *)
val argument : register

(** Where its result must be. *)
val result : register

(** The registers that it may overwrite, other than [argument]. *)
val scratch : register list

(** Each of these gives one line of assembly. The first register is the destination. *)

val constant : register -> int -> string
val move : register -> register -> string
val operate : Front.Expr.operator -> register -> register -> string
