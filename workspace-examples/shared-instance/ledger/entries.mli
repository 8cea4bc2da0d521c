(** Adds an entry with this reason and amount. *)
val record : string -> int -> unit

(** Prints the entries in order, then their sum. *)
val print : unit -> unit
