(** The attributes and extension nodes that the compiler itself understands. Each has its name with and without the
    prefix [ocaml.]. Nothing here keeps track of which attributes were used. *)

open Parsetree

val attr_equals_builtin : attribute -> string -> bool
(** Whether an attribute has this name, which is given without the prefix. *)

val has_attribute : string -> attributes -> bool
(** Whether any has. *)

type attr_action = Mark_used_only | Return

val select_attributes : (string * attr_action) list -> attributes -> attributes
(** The attributes whose names are listed with [Return]. *)

val error_of_extension : extension -> Location.error
(** The error that an [ocaml.error] node holds, or else that nothing expanded the node. Raises
    [Location.Already_displayed_error] for an [ocaml.error] with nothing in it. *)

(** {1 Alerts and warnings} *)

val alerts_of_attrs : attributes -> Misc.alerts
(** What the attributes [alert] and [deprecated] declare. *)

val alerts_of_sig : mark:bool -> signature -> Misc.alerts
(** Those of the attributes that begin a signature. *)

val alerts_of_str : mark:bool -> structure -> Misc.alerts
(** Those of the attributes that begin a structure. *)

val check_alerts : Location.t -> attributes -> string -> unit
(** Gives the alerts for a use of the item that has these attributes and this name. *)

val warning_attribute : ?ppwarning:bool -> attribute -> unit
(** Obeys [warning], [warnerror] or [alert], and reports [ppwarning] unless told not to. *)

val warning_scope : ?ppwarning:bool -> attributes -> (unit -> 'a) -> 'a
(** Obeys attributes for as long as a function runs. *)

(** {1 Tests} *)

val warn_on_literal_pattern : attributes -> bool
(** Whether the attribute of this name is there. *)

val explicit_arity : attributes -> bool
(** Whether the attribute of this name is there. *)

val immediate : attributes -> bool
(** Whether the attribute of this name is there. *)

val immediate64 : attributes -> bool
(** Whether the attribute of this name is there. *)

val has_unboxed : attributes -> bool
(** Whether [unboxed] is there. *)

val has_boxed : attributes -> bool
(** Whether [boxed] is there. *)
