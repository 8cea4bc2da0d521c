(** Operations on any object. *)

val copy : (< .. > as 'a) -> 'a
(** A shallow copy, with an identity of its own. *)

external id : < .. > -> int = "%field1"
(** A number that no other object has. *)

val new_method : string -> CamlinternalOO.tag
(** Another name for [public_method_label]. *)

val public_method_label : string -> CamlinternalOO.tag
(** The number by which a method's name is looked up. *)
