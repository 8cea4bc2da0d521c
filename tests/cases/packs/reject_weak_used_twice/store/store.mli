module Cell : sig
  val set : string -> unit
  val get : unit -> int option
end
