(** Takes money for goods. *)

(** The proof of a sale. *)
type receipt

(** [sell item price] posts a sale to the {!Ledger.Book}. *)
val sell : string -> int -> receipt

(** The entry that a sale made. *)
val entry : receipt -> Ledger.Book.entry
