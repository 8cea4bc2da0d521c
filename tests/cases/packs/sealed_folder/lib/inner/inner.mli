module Ticket : sig
  type t

  val next : unit -> t
  val to_int : t -> int
end
