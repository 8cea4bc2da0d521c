(** Rewrites a tree, and makes a program for [-ppx] of a rewriting.

    Copy {!default_mapper}, replace the fields for the nodes that matter, and pass the result to {!register}. *)

open Parsetree

(* scripts/generate_tree.py writes this type. *)

(** Each function gets the whole mapper, and rewrites the parts of its node through it. *)
type mapper = {
  attribute : mapper -> attribute -> attribute;
  attributes : mapper -> attributes -> attributes;
  binding_op : mapper -> binding_op -> binding_op;
  case : mapper -> case -> case;
  cases : mapper -> case list -> case list;
  class_declaration : mapper -> class_declaration -> class_declaration;
  class_description : mapper -> class_description -> class_description;
  class_expr : mapper -> class_expr -> class_expr;
  class_field : mapper -> class_field -> class_field;
  class_signature : mapper -> class_signature -> class_signature;
  class_structure : mapper -> class_structure -> class_structure;
  class_type : mapper -> class_type -> class_type;
  class_type_declaration : mapper -> class_type_declaration -> class_type_declaration;
  class_type_field : mapper -> class_type_field -> class_type_field;
  constant : mapper -> constant -> constant;
  constructor_declaration : mapper -> constructor_declaration -> constructor_declaration;
  directive_argument : mapper -> directive_argument -> directive_argument;
  expr : mapper -> expression -> expression;
  extension : mapper -> extension -> extension;
  extension_constructor : mapper -> extension_constructor -> extension_constructor;
  include_declaration : mapper -> include_declaration -> include_declaration;
  include_description : mapper -> include_description -> include_description;
  label_declaration : mapper -> label_declaration -> label_declaration;
  location : mapper -> Location.t -> Location.t;
  module_binding : mapper -> module_binding -> module_binding;
  module_declaration : mapper -> module_declaration -> module_declaration;
  module_substitution : mapper -> module_substitution -> module_substitution;
  module_expr : mapper -> module_expr -> module_expr;
  module_type : mapper -> module_type -> module_type;
  module_type_declaration : mapper -> module_type_declaration -> module_type_declaration;
  open_declaration : mapper -> open_declaration -> open_declaration;
  open_description : mapper -> open_description -> open_description;
  pat : mapper -> pattern -> pattern;
  payload : mapper -> payload -> payload;
  signature : mapper -> signature -> signature;
  signature_item : mapper -> signature_item -> signature_item;
  structure : mapper -> structure -> structure;
  structure_item : mapper -> structure_item -> structure_item;
  toplevel_directive : mapper -> toplevel_directive -> toplevel_directive;
  toplevel_phrase : mapper -> toplevel_phrase -> toplevel_phrase;
  typ : mapper -> core_type -> core_type;
  type_declaration : mapper -> type_declaration -> type_declaration;
  type_extension : mapper -> type_extension -> type_extension;
  type_exception : mapper -> type_exception -> type_exception;
  type_kind : mapper -> type_kind -> type_kind;
  value_binding : mapper -> value_binding -> value_binding;
  value_description : mapper -> value_description -> value_description;
  with_constraint : mapper -> with_constraint -> with_constraint;
}

val default_mapper : mapper
(** Copies a tree. *)

val map_opt : ('a -> 'b) -> 'a option -> 'b option
(** As [Option.map]. *)

(** {1 Programs} *)

val apply : source:string -> target:string -> mapper -> unit
(** Reads a binary tree from one file, and writes its rewriting to another. An exception that [Location.error_of_exn]
    knows becomes an [ocaml.error] node. *)

val run_main : (string list -> mapper) -> unit
(** Runs {!apply} on the program's last two arguments. The function gets the others. *)

val register : string -> (string list -> mapper) -> unit
(** Passes a rewriter and its name to {!register_function}. *)

val register_function : (string -> (string list -> mapper) -> unit) ref
(** At the start it calls {!run_main}. A program that combines rewriters replaces it. *)

(** {1 Errors and warnings} *)

val extension_of_error : Location.error -> extension
(** An [ocaml.error] node, which the compiler reports. Raises [Invalid_argument] for a warning or an alert. *)

val attribute_of_warning : Location.t -> string -> attribute
(** An [ocaml.ppwarning] attribute, which the compiler reports as warning 22. *)

(** {1 The context}

    The first item of a binary tree is an attribute with the tool's name, its flags and the cookies. *)

val tool_name : unit -> string
(** The tool that runs the rewriter, by the last context that was restored. *)

val add_ppx_context_str : tool_name:string -> structure -> structure
(** Puts the context of now before a structure. *)

val add_ppx_context_sig : tool_name:string -> signature -> signature
(** As {!add_ppx_context_str}. *)

val drop_ppx_context_str : restore:bool -> structure -> structure
(** Removes the context. With [restore] it sets {!tool_name}, the cookies, [Clflags] and [Load_path]. *)

val drop_ppx_context_sig : restore:bool -> signature -> signature
(** As {!drop_ppx_context_str}. *)

val set_cookie : string -> expression -> unit
(** Leaves a value for later rewriters. *)

val get_cookie : string -> expression option
(** A value that the tool or an earlier rewriter left. *)
