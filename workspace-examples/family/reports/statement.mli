(** The ledger as text. *)

(** Prints each entry, and then the balance. *)
val print : unit -> unit
