(** Takes goods back. *)

(** Pays back the price on a receipt. Says whether the till held enough. *)
val refund : Sales.Till.receipt -> bool
