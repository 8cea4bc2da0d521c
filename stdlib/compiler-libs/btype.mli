(** Of the type checker's basic operations, those that need no types. *)

val hash_variant : Asttypes.label -> int
(** The number that stands for a polymorphic variant's tag, or a method's name, at run time. *)

val is_optional : Asttypes.arg_label -> bool
(** Whether a label has a question mark. *)

val label_name : Asttypes.arg_label -> Asttypes.label
(** A label's name, which is empty if there is none. *)

val prefixed_label_name : Asttypes.arg_label -> Asttypes.label
(** The name after its [~] or [?]. *)
