(** Refuses trees that no source could give, such as one with a tuple of one part. *)

val structure : Parsetree.structure -> unit
(** Raises [Syntaxerr.Error (Ill_formed_ast _)] at the first fault. *)

val signature : Parsetree.signature -> unit
(** As {!structure}. *)
