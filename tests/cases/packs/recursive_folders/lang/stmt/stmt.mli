module Syntax : sig
  type t = Print of Expr.t | Stop
end

module Run : sig
  val one : Syntax.t -> unit
end
