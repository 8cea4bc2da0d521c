(* Each warning with its number, its name and its meaning. *)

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

(* A warning's number, and the names or words that it is about. *)
let take_apart = function
  | Comment_start -> (1, [])
  | Comment_not_end -> (2, [])
  | Fragile_match detail -> (4, [ detail ])
  | Ignored_partial_application -> (5, [])
  | Labels_omitted details -> (6, details)
  | Method_override details -> (7, details)
  | Partial_match detail -> (8, [ detail ])
  | Missing_record_field_pattern detail -> (9, [ detail ])
  | Non_unit_statement -> (10, [])
  | Redundant_case -> (11, [])
  | Redundant_subpat -> (12, [])
  | Instance_variable_override details -> (13, details)
  | Illegal_backslash -> (14, [])
  | Implicit_public_methods details -> (15, details)
  | Unerasable_optional_argument -> (16, [])
  | Undeclared_virtual_method detail -> (17, [ detail ])
  | Not_principal detail -> (18, [ Format.asprintf "%a" Format_doc.Doc.format detail ])
  | Non_principal_labels detail -> (19, [ detail ])
  | Ignored_extra_argument -> (20, [])
  | Nonreturning_statement -> (21, [])
  | Preprocessor detail -> (22, [ detail ])
  | Useless_record_with -> (23, [])
  | Bad_module_name detail -> (24, [ detail ])
  | All_clauses_guarded -> (8, [])
  | Unused_var detail -> (26, [ detail ])
  | Unused_var_strict detail -> (27, [ detail ])
  | Wildcard_arg_to_constant_constr -> (28, [])
  | Eol_in_string -> (29, [])
  | Duplicate_definitions (first, second, _, _) -> (30, [ first; second ])
  | Unused_value_declaration detail -> (32, [ detail ])
  | Unused_open detail -> (33, [ detail ])
  | Unused_type_declaration detail -> (34, [ detail ])
  | Unused_for_index detail -> (35, [ detail ])
  | Unused_ancestor detail -> (36, [ detail ])
  | Unused_constructor (detail, _) -> (37, [ detail ])
  | Unused_extension (detail, _, _) -> (38, [ detail ])
  | Unused_rec_flag -> (39, [])
  | Name_out_of_scope (detail, _, _) -> (40, [ detail ])
  | Ambiguous_name (details, _, _, _) -> (41, details)
  | Disambiguated_name detail -> (42, [ detail ])
  | Nonoptional_label detail -> (43, [ detail ])
  | Open_shadow_identifier (first, second) -> (44, [ first; second ])
  | Open_shadow_label_constructor (first, second) -> (45, [ first; second ])
  | Bad_env_variable (first, second) -> (46, [ first; second ])
  | Attribute_payload (first, second) -> (47, [ first; second ])
  | Eliminated_optional_arguments details -> (48, details)
  | No_cmi_file (detail, _) -> (49, [ detail ])
  | Unexpected_docstring _ -> (50, [])
  | Wrong_tailcall_expectation _ -> (51, [])
  | Fragile_literal_pattern -> (52, [])
  | Misplaced_attribute detail -> (53, [ detail ])
  | Duplicated_attribute detail -> (54, [ detail ])
  | Inlining_impossible detail -> (55, [ detail ])
  | Unreachable_case -> (56, [])
  | Ambiguous_var_in_pattern_guard details -> (57, details)
  | No_cmx_file detail -> (58, [ detail ])
  | Flambda_assignment_to_non_mutable_value -> (59, [])
  | Unused_module detail -> (60, [ detail ])
  | Unboxable_type_in_prim_decl detail -> (61, [ detail ])
  | Constraint_on_gadt -> (62, [])
  | Erroneous_printed_signature detail -> (63, [ detail ])
  | Unsafe_array_syntax_without_parsing -> (64, [])
  | Redefining_unit detail -> (65, [ detail ])
  | Unused_open_bang detail -> (66, [ detail ])
  | Unused_functor_parameter detail -> (67, [ detail ])
  | Match_on_mutable_state_prevent_uncurry -> (68, [])
  | Unused_field (detail, _) -> (69, [ detail ])
  | Missing_mli -> (70, [])
  | Unused_tmc_attribute -> (71, [])
  | Tmc_breaks_tailcall -> (72, [])
  | Generative_application_expects_unit -> (73, [])
  | Degraded_to_partial_match -> (74, [])

(* The first warning of each release that brought some, from the latest. *)
let arrivals =
  [ (74, 5, 3); (73, 5, 1); (71, 4, 14); (69, 4, 13); (68, 4, 12); (67, 4, 10); (63, 4, 8); (62, 4, 6); (60, 4, 4);
    (50, 4, 3); (47, 4, 2); (40, 4, 1); (32, 4, 0) ]

let entry number name description =
  let release (first, major, minor) =
    if number < first then None else Some { Sys.major; minor; patchlevel = 0; extra = None }
  in
  { number; names = (if name = "" then [] else [ name ]); description; since = List.find_map release arrivals }

let descriptions =
  [
    entry 1 "comment-start" "A comment opens where an operator may have been meant.";
    entry 2 "comment-not-end" "A comment closes where none is open.";
    entry 3 "" "Something deprecated is used. It stands for the alert deprecated.";
    entry 4 "fragile-match" "A match would take a new constructor in silence.";
    entry 5 "ignored-partial-application" "A function that lacks arguments is thrown away.";
    entry 6 "labels-omitted" "An application leaves out labels.";
    entry 7 "method-override" "A method is redefined without an exclamation mark.";
    entry 8 "partial-match" "A match lacks a case.";
    entry 9 "missing-record-field-pattern" "A pattern leaves out fields of a record.";
    entry 10 "non-unit-statement" "A statement's value is thrown away.";
    entry 11 "redundant-case" "No value reaches a case.";
    entry 12 "redundant-subpat" "No value reaches a part of a pattern.";
    entry 13 "instance-variable-override" "An instance variable is redefined without an exclamation mark.";
    entry 14 "illegal-backslash" "A backslash begins no escape.";
    entry 15 "implicit-public-methods" "Private methods have become public.";
    entry 16 "unerasable-optional-argument" "No application can leave out an optional argument.";
    entry 17 "undeclared-virtual-method" "A virtual method has no declaration.";
    entry 18 "not-principal" "A type depends on the order of checking.";
    entry 19 "non-principal-labels" "The use of labels depends on the order of checking.";
    entry 20 "ignored-extra-argument" "An argument never reaches a function.";
    entry 21 "nonreturning-statement" "A statement never returns.";
    entry 22 "preprocessor" "A preprocessor has a remark.";
    entry 23 "useless-record-with" "A copy of a record replaces every field.";
    entry 24 "bad-module-name" "A file's name makes no module name.";
    entry 25 "" "It has become a part of warning 8.";
    entry 26 "unused-var" "Nothing uses a variable that let or as binds.";
    entry 27 "unused-var-strict" "Nothing uses a variable of a pattern.";
    entry 28 "wildcard-arg-to-constant-constr" "A constructor with no argument is given a wildcard.";
    entry 29 "eol-in-string" "A string goes on past the end of a line.";
    entry 30 "duplicate-definitions" "Two types of one definition share a field or a constructor.";
    entry 31 "module-linked-twice" "It has become an error.";
    entry 32 "unused-value-declaration" "Nothing uses a value.";
    entry 33 "unused-open" "Nothing needs an open.";
    entry 34 "unused-type-declaration" "Nothing uses a type.";
    entry 35 "unused-for-index" "Nothing uses a loop's index.";
    entry 36 "unused-ancestor" "Nothing uses the name of an inherited class.";
    entry 37 "unused-constructor" "A constructor is not put to use.";
    entry 38 "unused-extension" "An exception or an extension constructor is not put to use.";
    entry 39 "unused-rec-flag" "A recursive definition never names itself.";
    entry 40 "name-out-of-scope" "A field or a constructor is found only through its type.";
    entry 41 "ambiguous-name" "A field or a constructor belongs to several types.";
    entry 42 "disambiguated-name" "A type chose between fields or constructors.";
    entry 43 "nonoptional-label" "A question mark is put on a label that is not optional.";
    entry 44 "open-shadow-identifier" "An open hides a name.";
    entry 45 "open-shadow-label-constructor" "An open hides a field or a constructor.";
    entry 46 "bad-env-variable" "A variable of the environment has a bad value.";
    entry 47 "attribute-payload" "An attribute has a bad payload.";
    entry 48 "eliminated-optional-arguments" "Optional arguments are left out without an application.";
    entry 49 "no-cmi-file" "An alias names a module that has no interface.";
    entry 50 "unexpected-docstring" "A doc comment belongs to no item, or to two.";
    entry 51 "wrong-tailcall-expectation" "A tailcall attribute does not hold.";
    entry 52 "fragile-literal-pattern" "A pattern relies on a message that may change.";
    entry 53 "misplaced-attribute" "An attribute means nothing where it stands.";
    entry 54 "duplicated-attribute" "An attribute is repeated.";
    entry 55 "inlining-impossible" "A call cannot be inlined.";
    entry 56 "unreachable-case" "Types rule out a case.";
    entry 57 "ambiguous-var-in-pattern-guard" "A guard sees only the first way in which an or-pattern matches.";
    entry 58 "no-cmx-file" "A module's code is not at hand to optimise with.";
    entry 59 "flambda-assignment-to-non-mutable-value" "An immutable value may be written to.";
    entry 60 "unused-module" "Nothing uses a module.";
    entry 61 "unboxable-type-in-prim-decl" "An external relies on a type that does not say whether it is boxed.";
    entry 62 "constraint-on-gadt" "A constraint does not reach the constructors of a GADT.";
    entry 63 "erroneous-printed-signature" "A printed signature does not mean what was inferred.";
    entry 64 "unsafe-array-syntax-without-parsing" "The flag -unsafe cannot act on a tree that is already parsed.";
    entry 65 "redefining-unit" "A type defines the constructor () again.";
    entry 66 "unused-open-bang" "Nothing needs an open!.";
    entry 67 "unused-functor-parameter" "Nothing uses a functor's parameter.";
    entry 68 "match-on-mutable-state-prevent-uncurry"
      "A pattern on mutable data makes a function take its arguments one by one.";
    entry 69 "unused-field" "A field is not put to use.";
    entry 70 "missing-mli" "An implementation has no interface.";
    entry 71 "unused-tmc-attribute" "A function marked tail_mod_cons has no call that gains by it.";
    entry 72 "tmc-breaks-tailcall" "tail_mod_cons turns a tail call into an ordinary one.";
    entry 73 "generative-application-expects-unit" "A generative functor is given a structure in place of ().";
    entry 74 "degraded-to-partial-match" "A match on mutable data is compiled as if it lacked a case.";
  ]
