(** Prints the interfaces that {!Cmi_format} reads. *)

val signature : Types.signature Format_doc.format_printer
(** Prints items, each on a new line. An item takes one line if the margin allows. *)

val printed_signature : string -> Format.formatter -> Types.signature -> unit
(** As {!signature}. The string is the source's name. *)

val longident : Longident.t Format_doc.format_printer
(** As [Pprintast.longident]. *)

val wrap_printing_env : error:bool -> Env.t -> (unit -> 'a) -> 'a
(** Calls the function: names are printed as they were written, in any environment. *)
