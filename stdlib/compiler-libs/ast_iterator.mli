(* scripts/generate_tree.py wrote this file from parsetree.mli. Change those, and run the script. *)

(** Visits a tree. Copy {!default_iterator}, and replace the fields for the nodes that matter. *)

open Parsetree

(** Each function gets the whole iterator, and visits the parts of its node through it. *)
type iterator = {
  attribute : iterator -> attribute -> unit;
  attributes : iterator -> attributes -> unit;
  binding_op : iterator -> binding_op -> unit;
  case : iterator -> case -> unit;
  cases : iterator -> case list -> unit;
  class_declaration : iterator -> class_declaration -> unit;
  class_description : iterator -> class_description -> unit;
  class_expr : iterator -> class_expr -> unit;
  class_field : iterator -> class_field -> unit;
  class_signature : iterator -> class_signature -> unit;
  class_structure : iterator -> class_structure -> unit;
  class_type : iterator -> class_type -> unit;
  class_type_declaration : iterator -> class_type_declaration -> unit;
  class_type_field : iterator -> class_type_field -> unit;
  constructor_declaration : iterator -> constructor_declaration -> unit;
  directive_argument : iterator -> directive_argument -> unit;
  expr : iterator -> expression -> unit;
  extension : iterator -> extension -> unit;
  extension_constructor : iterator -> extension_constructor -> unit;
  include_declaration : iterator -> include_declaration -> unit;
  include_description : iterator -> include_description -> unit;
  label_declaration : iterator -> label_declaration -> unit;
  location : iterator -> Location.t -> unit;
  module_binding : iterator -> module_binding -> unit;
  module_declaration : iterator -> module_declaration -> unit;
  module_substitution : iterator -> module_substitution -> unit;
  module_expr : iterator -> module_expr -> unit;
  module_type : iterator -> module_type -> unit;
  module_type_declaration : iterator -> module_type_declaration -> unit;
  open_declaration : iterator -> open_declaration -> unit;
  open_description : iterator -> open_description -> unit;
  pat : iterator -> pattern -> unit;
  payload : iterator -> payload -> unit;
  signature : iterator -> signature -> unit;
  signature_item : iterator -> signature_item -> unit;
  structure : iterator -> structure -> unit;
  structure_item : iterator -> structure_item -> unit;
  toplevel_directive : iterator -> toplevel_directive -> unit;
  toplevel_phrase : iterator -> toplevel_phrase -> unit;
  typ : iterator -> core_type -> unit;
  row_field : iterator -> row_field -> unit;
  object_field : iterator -> object_field -> unit;
  type_declaration : iterator -> type_declaration -> unit;
  type_extension : iterator -> type_extension -> unit;
  type_exception : iterator -> type_exception -> unit;
  type_kind : iterator -> type_kind -> unit;
  value_binding : iterator -> value_binding -> unit;
  value_description : iterator -> value_description -> unit;
  with_constraint : iterator -> with_constraint -> unit;
}

val default_iterator : iterator
(** Visits every node, and does nothing. *)
