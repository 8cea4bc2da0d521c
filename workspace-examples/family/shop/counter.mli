(** All that a customer can ask for. *)

(** [sell item price] gives the receipt. *)
val sell : string -> int -> Sales.Till.receipt

(** Says whether the price could be paid back. *)
val refund : Sales.Till.receipt -> bool

(** Prints the day's statement under the name of the currency. *)
val close : unit -> unit
