module Cell : sig
  val set : string -> unit
  val get : unit -> string option
  external same : 'a -> 'a = "%identity"
  val length : string -> int
end
