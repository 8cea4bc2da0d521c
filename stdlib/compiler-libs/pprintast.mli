(** Prints a tree as source text, which reads back as the same tree apart from its places. Doc comments come out as
    attributes. The layout is not that of OCaml's own printer. *)

open Parsetree

type space_formatter = (unit, Format.formatter, unit) format

val structure : Format.formatter -> structure -> unit
(** Prints items, each on a new line. *)

val signature : Format.formatter -> signature -> unit
(** As {!structure}. *)

val string_of_structure : structure -> string
(** What {!structure} prints. *)

val string_of_expression : expression -> string
(** What {!expression} prints. *)

val expression : Format.formatter -> expression -> unit
(** Prints an expression. *)

val pattern : Format.formatter -> pattern -> unit
(** Prints a pattern. *)

val core_type : Format.formatter -> core_type -> unit
(** Prints a type. *)

val module_expr : Format.formatter -> module_expr -> unit
(** Prints a module. *)

val module_type : Format.formatter -> module_type -> unit
(** Prints a module type. *)

val structure_item : Format.formatter -> structure_item -> unit
(** Prints an item. An expression has [;;] before it. *)

val signature_item : Format.formatter -> signature_item -> unit
(** Prints an item of a signature. *)

val class_expr : Format.formatter -> class_expr -> unit
(** Prints a class. *)

val class_type : Format.formatter -> class_type -> unit
(** Prints a class type. *)

val class_field : Format.formatter -> class_field -> unit
(** Prints a field of a class. *)

val class_type_field : Format.formatter -> class_type_field -> unit
(** Prints a field of a class type. *)

val binding : Format.formatter -> value_binding -> unit
(** Prints what follows [let], without the binding's attributes. *)

val payload : Format.formatter -> payload -> unit
(** Prints what follows the name of an attribute or an extension node. *)

val toplevel_phrase : Format.formatter -> toplevel_phrase -> unit
(** Prints a phrase. *)

val top_phrase : Format.formatter -> toplevel_phrase -> unit
(** Prints a phrase and [;;], on lines of their own. *)

(** {1 Names} *)

val longident : Format.formatter -> Longident.t -> unit
(** Prints a path. An operator is put in parentheses, and a keyword is escaped. *)

val constr : Format.formatter -> Longident.t -> unit
(** Prints a constructor, where [true] and [false] are no keywords. *)

val tyvar_of_name : string -> string
(** A type variable, with its quote. *)

val tyvar : Format.formatter -> string -> unit
(** Prints {!tyvar_of_name}. *)

(** The printers of names, for documents. *)
module Doc : sig
  val longident : Longident.t Format_doc.printer
  (** As [Pprintast.longident]. *)

  val constr : Longident.t Format_doc.printer
  (** As [Pprintast.constr]. *)

  val tyvar : string Format_doc.printer
  (** As [Pprintast.tyvar]. *)

  val nominal_exp : expression -> Format_doc.t option
  (** The text of an expression that is short enough to serve as its own name, such as [M.x.y] or [1]. *)
end
