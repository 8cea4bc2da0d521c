(** Values that foreign code can find with [caml_named_value]. *)

val register : string -> 'a -> unit
(** Gives a value a name. *)

val register_exception : string -> exn -> unit
(** Gives an exception's constructor a name. *)
