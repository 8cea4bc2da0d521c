(** The warnings and alerts of OCaml, and which of them a tool has turned on. *)

type loc = { loc_start : Lexing.position; loc_end : Lexing.position; loc_ghost : bool }
type field_usage_warning = Unused | Not_read | Not_mutated
type constructor_usage_warning = Unused | Not_constructed | Only_exported_private

type t =
  | Comment_start
  | Comment_not_end
  | Fragile_match of string
  | Ignored_partial_application
  | Labels_omitted of string list
  | Method_override of string list
  | Partial_match of string
  | Missing_record_field_pattern of string
  | Non_unit_statement
  | Redundant_case
  | Redundant_subpat
  | Instance_variable_override of string list
  | Illegal_backslash
  | Implicit_public_methods of string list
  | Unerasable_optional_argument
  | Undeclared_virtual_method of string
  | Not_principal of Format_doc.t
  | Non_principal_labels of string
  | Ignored_extra_argument
  | Nonreturning_statement
  | Preprocessor of string
  | Useless_record_with
  | Bad_module_name of string
  | All_clauses_guarded
  | Unused_var of string
  | Unused_var_strict of string
  | Wildcard_arg_to_constant_constr
  | Eol_in_string
  | Duplicate_definitions of string * string * string * string
  | Unused_value_declaration of string
  | Unused_open of string
  | Unused_type_declaration of string
  | Unused_for_index of string
  | Unused_ancestor of string
  | Unused_constructor of string * constructor_usage_warning
  | Unused_extension of string * bool * constructor_usage_warning
  | Unused_rec_flag
  | Name_out_of_scope of string * string list * bool
  | Ambiguous_name of string list * string list * bool * string
  | Disambiguated_name of string
  | Nonoptional_label of string
  | Open_shadow_identifier of string * string
  | Open_shadow_label_constructor of string * string
  | Bad_env_variable of string * string
  | Attribute_payload of string * string
  | Eliminated_optional_arguments of string list
  | No_cmi_file of string * string option
  | Unexpected_docstring of bool
  | Wrong_tailcall_expectation of bool
  | Fragile_literal_pattern
  | Misplaced_attribute of string
  | Duplicated_attribute of string
  | Inlining_impossible of string
  | Unreachable_case
  | Ambiguous_var_in_pattern_guard of string list
  | No_cmx_file of string
  | Flambda_assignment_to_non_mutable_value
  | Unused_module of string
  | Unboxable_type_in_prim_decl of string
  | Constraint_on_gadt
  | Erroneous_printed_signature of string
  | Unsafe_array_syntax_without_parsing
  | Redefining_unit of string
  | Unused_open_bang of string
  | Unused_functor_parameter of string
  | Match_on_mutable_state_prevent_uncurry
  | Unused_field of string * field_usage_warning
  | Missing_mli
  | Unused_tmc_attribute
  | Tmc_breaks_tailcall
  | Generative_application_expects_unit
  | Degraded_to_partial_match

type alert = { kind : string; message : string; def : loc; use : loc }
type reporting_information = { id : string; message : string; is_error : bool; sub_locs : (loc * string) list }
type description = { number : int; names : string list; description : string; since : Sys.ocaml_release_info option }

val ghost_loc_in_file : string -> loc
(** A file as a whole. *)

val descriptions : description list
(** Every warning, by number. *)

val help_warnings : unit -> unit
(** Prints {!descriptions}, and exits. *)

(** {1 Settings} *)

val parse_options : bool -> string -> alert option
(** Applies the argument of [-w] or, given [true], of [-warn-error]. Raises [Arg.Bad] if it is malformed. *)

val parse_alert_option : string -> unit
(** Applies the argument of [-alert]. Raises [Arg.Bad] if it is malformed. *)

val defaults_w : string
(** The setting of [-w] at the start. *)

val defaults_warn_error : string
(** The setting of [-warn-error] at the start. *)

val is_active : t -> bool
(** Whether a warning is on. *)

val is_error : t -> bool
(** Whether a warning is on, and fatal. *)

val without_warnings : (unit -> 'a) -> 'a
(** Runs a function with all warnings and alerts off. *)

type state

val backup : unit -> state
(** The settings in force. *)

val restore : state -> unit
(** Puts settings in force. *)

val with_state : state -> (unit -> 'a) -> 'a
(** Puts settings in force for as long as a function runs. *)

val mk_lazy : (unit -> 'a) -> 'a Lazy.t
(** Delays a function, which will run with the settings of now. *)

(** {1 Reporting} *)

val report : t -> [ `Active of reporting_information | `Inactive ]
(** What to say of a warning, if it is on. A fatal one is noted for {!check_fatal}. *)

val report_alert : alert -> [ `Active of reporting_information | `Inactive ]
(** As {!report}. *)

exception Errors

val check_fatal : unit -> unit
(** Raises {!Errors} if something fatal was reported since the last check. *)

val reset_fatal : unit -> unit
(** Forgets what was reported. *)
