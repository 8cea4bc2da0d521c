type operator = Add | Subtract | Multiply

(** Arithmetic on integers and one argument, [x]. *)
type t = Number of int | Argument | Binary of operator * t * t
