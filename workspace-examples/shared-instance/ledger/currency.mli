(** Written after each amount. *)
val code : string
