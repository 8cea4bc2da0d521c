(* scripts/generate_tree.py wrote this file from parsetree.mli. Change those, and run the script. *)

open Parsetree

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

let located self { Location.loc; _ } = self.location self loc

let attribute self node =
  located self node.attr_name;
  self.payload self node.attr_payload;
  self.location self node.attr_loc

let binding_op self node =
  located self node.pbop_op;
  self.pat self node.pbop_pat;
  self.expr self node.pbop_exp;
  self.location self node.pbop_loc

let case self node =
  self.pat self node.pc_lhs;
  Option.iter (self.expr self) node.pc_guard;
  self.expr self node.pc_rhs

let class_infos inner self node =
  List.iter (fun (a, _) -> self.typ self a) node.pci_params;
  located self node.pci_name;
  inner node.pci_expr;
  self.location self node.pci_loc;
  self.attributes self node.pci_attributes

let class_expr_desc self = function
  | Pcl_constr (a, b) -> located self a; List.iter (self.typ self) b
  | Pcl_structure a -> self.class_structure self a
  | Pcl_fun (_, b, c, d) -> Option.iter (self.expr self) b; self.pat self c; self.class_expr self d
  | Pcl_apply (a, b) -> self.class_expr self a; List.iter (fun (_, b) -> self.expr self b) b
  | Pcl_let (_, b, c) -> List.iter (self.value_binding self) b; self.class_expr self c
  | Pcl_constraint (a, b) -> self.class_expr self a; self.class_type self b
  | Pcl_extension a -> self.extension self a
  | Pcl_open (a, b) -> self.open_description self a; self.class_expr self b

let class_expr self node =
  self.location self node.pcl_loc;
  self.attributes self node.pcl_attributes;
  class_expr_desc self node.pcl_desc

let class_field_kind self = function
  | Cfk_virtual a -> self.typ self a
  | Cfk_concrete (_, b) -> self.expr self b

let class_field_desc self = function
  | Pcf_inherit (_, b, c) -> self.class_expr self b; Option.iter (located self) c
  | Pcf_val a -> (fun (a, _, c) -> located self a; class_field_kind self c) a
  | Pcf_method a -> (fun (a, _, c) -> located self a; class_field_kind self c) a
  | Pcf_constraint a -> (fun (a, b) -> self.typ self a; self.typ self b) a
  | Pcf_initializer a -> self.expr self a
  | Pcf_attribute a -> self.attribute self a
  | Pcf_extension a -> self.extension self a

let class_field self node =
  self.location self node.pcf_loc;
  self.attributes self node.pcf_attributes;
  class_field_desc self node.pcf_desc

let class_signature self node =
  self.typ self node.pcsig_self;
  List.iter (self.class_type_field self) node.pcsig_fields

let class_structure self node =
  self.pat self node.pcstr_self;
  List.iter (self.class_field self) node.pcstr_fields

let class_type_desc self = function
  | Pcty_constr (a, b) -> located self a; List.iter (self.typ self) b
  | Pcty_signature a -> self.class_signature self a
  | Pcty_arrow (_, b, c) -> self.typ self b; self.class_type self c
  | Pcty_extension a -> self.extension self a
  | Pcty_open (a, b) -> self.open_description self a; self.class_type self b

let class_type self node =
  self.location self node.pcty_loc;
  self.attributes self node.pcty_attributes;
  class_type_desc self node.pcty_desc

let class_type_field_desc self = function
  | Pctf_inherit a -> self.class_type self a
  | Pctf_val a -> (fun (a, _, _, d) -> located self a; self.typ self d) a
  | Pctf_method a -> (fun (a, _, _, d) -> located self a; self.typ self d) a
  | Pctf_constraint a -> (fun (a, b) -> self.typ self a; self.typ self b) a
  | Pctf_attribute a -> self.attribute self a
  | Pctf_extension a -> self.extension self a

let class_type_field self node =
  self.location self node.pctf_loc;
  self.attributes self node.pctf_attributes;
  class_type_field_desc self node.pctf_desc

let constructor_arguments self = function
  | Pcstr_tuple a -> List.iter (self.typ self) a
  | Pcstr_record a -> List.iter (self.label_declaration self) a

let constructor_declaration self node =
  located self node.pcd_name;
  List.iter (located self) node.pcd_vars;
  constructor_arguments self node.pcd_args;
  Option.iter (self.typ self) node.pcd_res;
  self.location self node.pcd_loc;
  self.attributes self node.pcd_attributes

let directive_argument_desc _ = function
  | Pdir_string _ -> ()
  | Pdir_int (_, _) -> ()
  | Pdir_ident _ -> ()
  | Pdir_bool _ -> ()

let directive_argument self node =
  self.location self node.pdira_loc;
  directive_argument_desc self node.pdira_desc

let function_param_desc self = function
  | Pparam_val (_, b, c) -> Option.iter (self.expr self) b; self.pat self c
  | Pparam_newtype a -> located self a

let function_param self node =
  self.location self node.pparam_loc;
  function_param_desc self node.pparam_desc

let type_constraint self = function
  | Pconstraint a -> self.typ self a
  | Pcoerce (a, b) -> Option.iter (self.typ self) a; self.typ self b

let function_body self = function
  | Pfunction_body a -> self.expr self a
  | Pfunction_cases (a, b, c) -> self.cases self a; self.location self b; self.attributes self c

let letop self node =
  self.binding_op self node.let_;
  List.iter (self.binding_op self) node.ands;
  self.expr self node.body

let expression_desc self = function
  | Pexp_ident a -> located self a
  | Pexp_constant _ -> ()
  | Pexp_let (_, b, c) -> List.iter (self.value_binding self) b; self.expr self c
  | Pexp_function (a, b, c) ->
      List.iter (function_param self) a; Option.iter (type_constraint self) b; function_body self c
  | Pexp_apply (a, b) -> self.expr self a; List.iter (fun (_, b) -> self.expr self b) b
  | Pexp_match (a, b) -> self.expr self a; self.cases self b
  | Pexp_try (a, b) -> self.expr self a; self.cases self b
  | Pexp_tuple a -> List.iter (self.expr self) a
  | Pexp_construct (a, b) -> located self a; Option.iter (self.expr self) b
  | Pexp_variant (_, b) -> Option.iter (self.expr self) b
  | Pexp_record (a, b) -> List.iter (fun (a, b) -> located self a; self.expr self b) a; Option.iter (self.expr self) b
  | Pexp_field (a, b) -> self.expr self a; located self b
  | Pexp_setfield (a, b, c) -> self.expr self a; located self b; self.expr self c
  | Pexp_array a -> List.iter (self.expr self) a
  | Pexp_ifthenelse (a, b, c) -> self.expr self a; self.expr self b; Option.iter (self.expr self) c
  | Pexp_sequence (a, b) -> self.expr self a; self.expr self b
  | Pexp_while (a, b) -> self.expr self a; self.expr self b
  | Pexp_for (a, b, c, _, e) -> self.pat self a; self.expr self b; self.expr self c; self.expr self e
  | Pexp_constraint (a, b) -> self.expr self a; self.typ self b
  | Pexp_coerce (a, b, c) -> self.expr self a; Option.iter (self.typ self) b; self.typ self c
  | Pexp_send (a, b) -> self.expr self a; located self b
  | Pexp_new a -> located self a
  | Pexp_setinstvar (a, b) -> located self a; self.expr self b
  | Pexp_override a -> List.iter (fun (a, b) -> located self a; self.expr self b) a
  | Pexp_letmodule (a, b, c) -> located self a; self.module_expr self b; self.expr self c
  | Pexp_letexception (a, b) -> self.extension_constructor self a; self.expr self b
  | Pexp_assert a -> self.expr self a
  | Pexp_lazy a -> self.expr self a
  | Pexp_poly (a, b) -> self.expr self a; Option.iter (self.typ self) b
  | Pexp_object a -> self.class_structure self a
  | Pexp_newtype (a, b) -> located self a; self.expr self b
  | Pexp_pack a -> self.module_expr self a
  | Pexp_open (a, b) -> self.open_declaration self a; self.expr self b
  | Pexp_letop a -> letop self a
  | Pexp_extension a -> self.extension self a
  | Pexp_unreachable -> ()

let expression self node =
  self.location self node.pexp_loc;
  self.attributes self node.pexp_attributes;
  expression_desc self node.pexp_desc

let extension_constructor_kind self = function
  | Pext_decl (a, b, c) -> List.iter (located self) a; constructor_arguments self b; Option.iter (self.typ self) c
  | Pext_rebind a -> located self a

let extension_constructor self node =
  located self node.pext_name;
  extension_constructor_kind self node.pext_kind;
  self.location self node.pext_loc;
  self.attributes self node.pext_attributes

let include_infos inner self node =
  inner node.pincl_mod;
  self.location self node.pincl_loc;
  self.attributes self node.pincl_attributes

let label_declaration self node =
  located self node.pld_name;
  self.typ self node.pld_type;
  self.location self node.pld_loc;
  self.attributes self node.pld_attributes

let module_binding self node =
  located self node.pmb_name;
  self.module_expr self node.pmb_expr;
  self.attributes self node.pmb_attributes;
  self.location self node.pmb_loc

let module_declaration self node =
  located self node.pmd_name;
  self.module_type self node.pmd_type;
  self.attributes self node.pmd_attributes;
  self.location self node.pmd_loc

let module_substitution self node =
  located self node.pms_name;
  located self node.pms_manifest;
  self.attributes self node.pms_attributes;
  self.location self node.pms_loc

let functor_parameter self = function
  | Unit -> ()
  | Named (a, b) -> located self a; self.module_type self b

let module_expr_desc self = function
  | Pmod_ident a -> located self a
  | Pmod_structure a -> self.structure self a
  | Pmod_functor (a, b) -> functor_parameter self a; self.module_expr self b
  | Pmod_apply (a, b) -> self.module_expr self a; self.module_expr self b
  | Pmod_apply_unit a -> self.module_expr self a
  | Pmod_constraint (a, b) -> self.module_expr self a; self.module_type self b
  | Pmod_unpack a -> self.expr self a
  | Pmod_extension a -> self.extension self a

let module_expr self node =
  self.location self node.pmod_loc;
  self.attributes self node.pmod_attributes;
  module_expr_desc self node.pmod_desc

let module_type_desc self = function
  | Pmty_ident a -> located self a
  | Pmty_signature a -> self.signature self a
  | Pmty_functor (a, b) -> functor_parameter self a; self.module_type self b
  | Pmty_with (a, b) -> self.module_type self a; List.iter (self.with_constraint self) b
  | Pmty_typeof a -> self.module_expr self a
  | Pmty_extension a -> self.extension self a
  | Pmty_alias a -> located self a

let module_type self node =
  self.location self node.pmty_loc;
  self.attributes self node.pmty_attributes;
  module_type_desc self node.pmty_desc

let module_type_declaration self node =
  located self node.pmtd_name;
  Option.iter (self.module_type self) node.pmtd_type;
  self.attributes self node.pmtd_attributes;
  self.location self node.pmtd_loc

let open_infos inner self node =
  inner node.popen_expr;
  self.location self node.popen_loc;
  self.attributes self node.popen_attributes

let pattern_desc self = function
  | Ppat_any -> ()
  | Ppat_var a -> located self a
  | Ppat_alias (a, b) -> self.pat self a; located self b
  | Ppat_constant _ -> ()
  | Ppat_interval (_, _) -> ()
  | Ppat_tuple a -> List.iter (self.pat self) a
  | Ppat_construct (a, b) -> located self a; Option.iter (fun (a, b) -> List.iter (located self) a; self.pat self b) b
  | Ppat_variant (_, b) -> Option.iter (self.pat self) b
  | Ppat_record (a, _) -> List.iter (fun (a, b) -> located self a; self.pat self b) a
  | Ppat_array a -> List.iter (self.pat self) a
  | Ppat_or (a, b) -> self.pat self a; self.pat self b
  | Ppat_constraint (a, b) -> self.pat self a; self.typ self b
  | Ppat_type a -> located self a
  | Ppat_lazy a -> self.pat self a
  | Ppat_unpack a -> located self a
  | Ppat_exception a -> self.pat self a
  | Ppat_effect (a, b) -> self.pat self a; self.pat self b
  | Ppat_extension a -> self.extension self a
  | Ppat_open (a, b) -> located self a; self.pat self b

let pattern self node =
  self.location self node.ppat_loc;
  self.attributes self node.ppat_attributes;
  pattern_desc self node.ppat_desc

let payload self = function
  | PStr a -> self.structure self a
  | PSig a -> self.signature self a
  | PTyp a -> self.typ self a
  | PPat (a, b) -> self.pat self a; Option.iter (self.expr self) b

let signature_item_desc self = function
  | Psig_value a -> self.value_description self a
  | Psig_type (_, b) -> List.iter (self.type_declaration self) b
  | Psig_typesubst a -> List.iter (self.type_declaration self) a
  | Psig_typext a -> self.type_extension self a
  | Psig_exception a -> self.type_exception self a
  | Psig_module a -> self.module_declaration self a
  | Psig_modsubst a -> self.module_substitution self a
  | Psig_recmodule a -> List.iter (self.module_declaration self) a
  | Psig_modtype a -> self.module_type_declaration self a
  | Psig_modtypesubst a -> self.module_type_declaration self a
  | Psig_open a -> self.open_description self a
  | Psig_include a -> self.include_description self a
  | Psig_class a -> List.iter (self.class_description self) a
  | Psig_class_type a -> List.iter (self.class_type_declaration self) a
  | Psig_attribute a -> self.attribute self a
  | Psig_extension (a, b) -> self.extension self a; self.attributes self b

let signature_item self node =
  self.location self node.psig_loc;
  signature_item_desc self node.psig_desc

let structure_item_desc self = function
  | Pstr_eval (a, b) -> self.expr self a; self.attributes self b
  | Pstr_value (_, b) -> List.iter (self.value_binding self) b
  | Pstr_primitive a -> self.value_description self a
  | Pstr_type (_, b) -> List.iter (self.type_declaration self) b
  | Pstr_typext a -> self.type_extension self a
  | Pstr_exception a -> self.type_exception self a
  | Pstr_module a -> self.module_binding self a
  | Pstr_recmodule a -> List.iter (self.module_binding self) a
  | Pstr_modtype a -> self.module_type_declaration self a
  | Pstr_open a -> self.open_declaration self a
  | Pstr_class a -> List.iter (self.class_declaration self) a
  | Pstr_class_type a -> List.iter (self.class_type_declaration self) a
  | Pstr_include a -> self.include_declaration self a
  | Pstr_attribute a -> self.attribute self a
  | Pstr_extension (a, b) -> self.extension self a; self.attributes self b

let structure_item self node =
  self.location self node.pstr_loc;
  structure_item_desc self node.pstr_desc

let toplevel_directive self node =
  located self node.pdir_name;
  Option.iter (self.directive_argument self) node.pdir_arg;
  self.location self node.pdir_loc

let toplevel_phrase self = function
  | Ptop_def a -> self.structure self a
  | Ptop_dir a -> self.toplevel_directive self a

let core_type_desc self = function
  | Ptyp_any -> ()
  | Ptyp_var _ -> ()
  | Ptyp_arrow (_, b, c) -> self.typ self b; self.typ self c
  | Ptyp_tuple a -> List.iter (self.typ self) a
  | Ptyp_constr (a, b) -> located self a; List.iter (self.typ self) b
  | Ptyp_object (a, _) -> List.iter (self.object_field self) a
  | Ptyp_class (a, b) -> located self a; List.iter (self.typ self) b
  | Ptyp_alias (a, b) -> self.typ self a; located self b
  | Ptyp_variant (a, _, _) -> List.iter (self.row_field self) a
  | Ptyp_poly (a, b) -> List.iter (located self) a; self.typ self b
  | Ptyp_package a -> (fun (a, b) -> located self a; List.iter (fun (a, b) -> located self a; self.typ self b) b) a
  | Ptyp_open (a, b) -> located self a; self.typ self b
  | Ptyp_extension a -> self.extension self a

let core_type self node =
  self.location self node.ptyp_loc;
  self.attributes self node.ptyp_attributes;
  core_type_desc self node.ptyp_desc

let row_field_desc self = function
  | Rtag (a, _, c) -> located self a; List.iter (self.typ self) c
  | Rinherit a -> self.typ self a

let row_field self node =
  self.location self node.prf_loc;
  self.attributes self node.prf_attributes;
  row_field_desc self node.prf_desc

let object_field_desc self = function
  | Otag (a, b) -> located self a; self.typ self b
  | Oinherit a -> self.typ self a

let object_field self node =
  self.location self node.pof_loc;
  self.attributes self node.pof_attributes;
  object_field_desc self node.pof_desc

let type_declaration self node =
  located self node.ptype_name;
  List.iter (fun (a, _) -> self.typ self a) node.ptype_params;
  List.iter (fun (a, b, c) -> self.typ self a; self.typ self b; self.location self c) node.ptype_cstrs;
  self.type_kind self node.ptype_kind;
  Option.iter (self.typ self) node.ptype_manifest;
  self.attributes self node.ptype_attributes;
  self.location self node.ptype_loc

let type_extension self node =
  located self node.ptyext_path;
  List.iter (fun (a, _) -> self.typ self a) node.ptyext_params;
  List.iter (self.extension_constructor self) node.ptyext_constructors;
  self.location self node.ptyext_loc;
  self.attributes self node.ptyext_attributes

let type_exception self node =
  self.extension_constructor self node.ptyexn_constructor;
  self.location self node.ptyexn_loc;
  self.attributes self node.ptyexn_attributes

let type_kind self = function
  | Ptype_abstract -> ()
  | Ptype_variant a -> List.iter (self.constructor_declaration self) a
  | Ptype_record a -> List.iter (self.label_declaration self) a
  | Ptype_open -> ()

let value_constraint self = function
  | Pvc_constraint { locally_abstract_univars; typ } ->
      List.iter (located self) locally_abstract_univars; self.typ self typ
  | Pvc_coercion { ground; coercion } -> Option.iter (self.typ self) ground; self.typ self coercion

let value_binding self node =
  self.pat self node.pvb_pat;
  self.expr self node.pvb_expr;
  Option.iter (value_constraint self) node.pvb_constraint;
  self.attributes self node.pvb_attributes;
  self.location self node.pvb_loc

let value_description self node =
  located self node.pval_name;
  self.typ self node.pval_type;
  self.attributes self node.pval_attributes;
  self.location self node.pval_loc

let with_constraint self = function
  | Pwith_type (a, b) -> located self a; self.type_declaration self b
  | Pwith_module (a, b) -> located self a; located self b
  | Pwith_modtype (a, b) -> located self a; self.module_type self b
  | Pwith_modtypesubst (a, b) -> located self a; self.module_type self b
  | Pwith_typesubst (a, b) -> located self a; self.type_declaration self b
  | Pwith_modsubst (a, b) -> located self a; located self b

let default_iterator =
  {
    attribute = attribute;
    attributes = (fun self -> List.iter (self.attribute self));
    binding_op = binding_op;
    case = case;
    cases = (fun self -> List.iter (self.case self));
    class_declaration = (fun self -> class_infos (self.class_expr self) self);
    class_description = (fun self -> class_infos (self.class_type self) self);
    class_expr = class_expr;
    class_field = class_field;
    class_signature = class_signature;
    class_structure = class_structure;
    class_type = class_type;
    class_type_declaration = (fun self -> class_infos (self.class_type self) self);
    class_type_field = class_type_field;
    constructor_declaration = constructor_declaration;
    directive_argument = directive_argument;
    expr = expression;
    extension = (fun self -> fun (a, b) -> located self a; self.payload self b);
    extension_constructor = extension_constructor;
    include_declaration = (fun self -> include_infos (self.module_expr self) self);
    include_description = (fun self -> include_infos (self.module_type self) self);
    label_declaration = label_declaration;
    location = (fun _ _ -> ());
    module_binding = module_binding;
    module_declaration = module_declaration;
    module_substitution = module_substitution;
    module_expr = module_expr;
    module_type = module_type;
    module_type_declaration = module_type_declaration;
    open_declaration = (fun self -> open_infos (self.module_expr self) self);
    open_description = (fun self -> open_infos (located self) self);
    pat = pattern;
    payload = payload;
    signature = (fun self -> List.iter (self.signature_item self));
    signature_item = signature_item;
    structure = (fun self -> List.iter (self.structure_item self));
    structure_item = structure_item;
    toplevel_directive = toplevel_directive;
    toplevel_phrase = toplevel_phrase;
    typ = core_type;
    row_field = row_field;
    object_field = object_field;
    type_declaration = type_declaration;
    type_extension = type_extension;
    type_exception = type_exception;
    type_kind = type_kind;
    value_binding = value_binding;
    value_description = value_description;
    with_constraint = with_constraint;
  }
