(** Attributes that are flags: they come at most once, and hold nothing. *)

type error = Multiple_attributes of string | No_payload_expected of string

exception Error of Location.t * error

val get_no_payload_attribute : string -> Parsetree.attributes -> string Asttypes.loc option
(** The attribute of this name, with or without the prefix [ocaml.]. Raises {!Error} if it is no flag. *)

val has_no_payload_attribute : string -> Parsetree.attributes -> bool
(** Whether {!get_no_payload_attribute} finds one. *)

val report_error : error Format_doc.format_printer
(** Says what is wrong. *)

val report_error_doc : error Format_doc.printer
(** As {!report_error}. *)
