(** Adds an entry with this reason and amount. *)
val record : string -> int -> unit
