(* scripts/generate_tree.py wrote this file from parsetree.mli. Change those, and run the script. *)

open Parsetree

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

let located self { Location.txt; loc } = { Location.txt; loc = self.location self loc }

let attribute self node =
  {
    attr_name = located self node.attr_name;
    attr_payload = self.payload self node.attr_payload;
    attr_loc = self.location self node.attr_loc;
  }

let binding_op self node =
  {
    pbop_op = located self node.pbop_op;
    pbop_pat = self.pat self node.pbop_pat;
    pbop_exp = self.expr self node.pbop_exp;
    pbop_loc = self.location self node.pbop_loc;
  }

let case self node =
  {
    pc_lhs = self.pat self node.pc_lhs;
    pc_guard = Option.map (self.expr self) node.pc_guard;
    pc_rhs = self.expr self node.pc_rhs;
  }

let class_infos inner self node =
  {
    pci_virt = node.pci_virt;
    pci_params = List.map (fun (a, b) -> (self.typ self a, b)) node.pci_params;
    pci_name = located self node.pci_name;
    pci_expr = inner node.pci_expr;
    pci_loc = self.location self node.pci_loc;
    pci_attributes = self.attributes self node.pci_attributes;
  }

let class_expr_desc self = function
  | Pcl_constr (a, b) -> Pcl_constr (located self a, List.map (self.typ self) b)
  | Pcl_structure a -> Pcl_structure (self.class_structure self a)
  | Pcl_fun (a, b, c, d) -> Pcl_fun (a, Option.map (self.expr self) b, self.pat self c, self.class_expr self d)
  | Pcl_apply (a, b) -> Pcl_apply (self.class_expr self a, List.map (fun (a, b) -> (a, self.expr self b)) b)
  | Pcl_let (a, b, c) -> Pcl_let (a, List.map (self.value_binding self) b, self.class_expr self c)
  | Pcl_constraint (a, b) -> Pcl_constraint (self.class_expr self a, self.class_type self b)
  | Pcl_extension a -> Pcl_extension (self.extension self a)
  | Pcl_open (a, b) -> Pcl_open (self.open_description self a, self.class_expr self b)

let class_expr self node =
  {
    pcl_desc = class_expr_desc self node.pcl_desc;
    pcl_loc = self.location self node.pcl_loc;
    pcl_attributes = self.attributes self node.pcl_attributes;
  }

let class_field_kind self = function
  | Cfk_virtual a -> Cfk_virtual (self.typ self a)
  | Cfk_concrete (a, b) -> Cfk_concrete (a, self.expr self b)

let class_field_desc self = function
  | Pcf_inherit (a, b, c) -> Pcf_inherit (a, self.class_expr self b, Option.map (located self) c)
  | Pcf_val a -> Pcf_val ((fun (a, b, c) -> (located self a, b, class_field_kind self c)) a)
  | Pcf_method a -> Pcf_method ((fun (a, b, c) -> (located self a, b, class_field_kind self c)) a)
  | Pcf_constraint a -> Pcf_constraint ((fun (a, b) -> (self.typ self a, self.typ self b)) a)
  | Pcf_initializer a -> Pcf_initializer (self.expr self a)
  | Pcf_attribute a -> Pcf_attribute (self.attribute self a)
  | Pcf_extension a -> Pcf_extension (self.extension self a)

let class_field self node =
  {
    pcf_desc = class_field_desc self node.pcf_desc;
    pcf_loc = self.location self node.pcf_loc;
    pcf_attributes = self.attributes self node.pcf_attributes;
  }

let class_signature self node =
  {
    pcsig_self = self.typ self node.pcsig_self;
    pcsig_fields = List.map (self.class_type_field self) node.pcsig_fields;
  }

let class_structure self node =
  {
    pcstr_self = self.pat self node.pcstr_self;
    pcstr_fields = List.map (self.class_field self) node.pcstr_fields;
  }

let class_type_desc self = function
  | Pcty_constr (a, b) -> Pcty_constr (located self a, List.map (self.typ self) b)
  | Pcty_signature a -> Pcty_signature (self.class_signature self a)
  | Pcty_arrow (a, b, c) -> Pcty_arrow (a, self.typ self b, self.class_type self c)
  | Pcty_extension a -> Pcty_extension (self.extension self a)
  | Pcty_open (a, b) -> Pcty_open (self.open_description self a, self.class_type self b)

let class_type self node =
  {
    pcty_desc = class_type_desc self node.pcty_desc;
    pcty_loc = self.location self node.pcty_loc;
    pcty_attributes = self.attributes self node.pcty_attributes;
  }

let class_type_field_desc self = function
  | Pctf_inherit a -> Pctf_inherit (self.class_type self a)
  | Pctf_val a -> Pctf_val ((fun (a, b, c, d) -> (located self a, b, c, self.typ self d)) a)
  | Pctf_method a -> Pctf_method ((fun (a, b, c, d) -> (located self a, b, c, self.typ self d)) a)
  | Pctf_constraint a -> Pctf_constraint ((fun (a, b) -> (self.typ self a, self.typ self b)) a)
  | Pctf_attribute a -> Pctf_attribute (self.attribute self a)
  | Pctf_extension a -> Pctf_extension (self.extension self a)

let class_type_field self node =
  {
    pctf_desc = class_type_field_desc self node.pctf_desc;
    pctf_loc = self.location self node.pctf_loc;
    pctf_attributes = self.attributes self node.pctf_attributes;
  }

let constant_desc self = function
  | Pconst_integer (a, b) -> Pconst_integer (a, b)
  | Pconst_char a -> Pconst_char a
  | Pconst_string (a, b, c) -> Pconst_string (a, self.location self b, c)
  | Pconst_float (a, b) -> Pconst_float (a, b)

let constant self node =
  {
    pconst_desc = constant_desc self node.pconst_desc;
    pconst_loc = self.location self node.pconst_loc;
  }

let constructor_arguments self = function
  | Pcstr_tuple a -> Pcstr_tuple (List.map (self.typ self) a)
  | Pcstr_record a -> Pcstr_record (List.map (self.label_declaration self) a)

let constructor_declaration self node =
  {
    pcd_name = located self node.pcd_name;
    pcd_vars = List.map (located self) node.pcd_vars;
    pcd_args = constructor_arguments self node.pcd_args;
    pcd_res = Option.map (self.typ self) node.pcd_res;
    pcd_loc = self.location self node.pcd_loc;
    pcd_attributes = self.attributes self node.pcd_attributes;
  }

let directive_argument_desc _ = function
  | Pdir_string a -> Pdir_string a
  | Pdir_int (a, b) -> Pdir_int (a, b)
  | Pdir_ident a -> Pdir_ident a
  | Pdir_bool a -> Pdir_bool a

let directive_argument self node =
  {
    pdira_desc = directive_argument_desc self node.pdira_desc;
    pdira_loc = self.location self node.pdira_loc;
  }

let function_param_desc self = function
  | Pparam_val (a, b, c) -> Pparam_val (a, Option.map (self.expr self) b, self.pat self c)
  | Pparam_newtype a -> Pparam_newtype (located self a)

let function_param self node =
  {
    pparam_loc = self.location self node.pparam_loc;
    pparam_desc = function_param_desc self node.pparam_desc;
  }

let type_constraint self = function
  | Pconstraint a -> Pconstraint (self.typ self a)
  | Pcoerce (a, b) -> Pcoerce (Option.map (self.typ self) a, self.typ self b)

let function_body self = function
  | Pfunction_body a -> Pfunction_body (self.expr self a)
  | Pfunction_cases (a, b, c) -> Pfunction_cases (self.cases self a, self.location self b, self.attributes self c)

let letop self node =
  {
    let_ = self.binding_op self node.let_;
    ands = List.map (self.binding_op self) node.ands;
    body = self.expr self node.body;
  }

let expression_desc self = function
  | Pexp_ident a -> Pexp_ident (located self a)
  | Pexp_constant a -> Pexp_constant (self.constant self a)
  | Pexp_let (a, b, c) -> Pexp_let (a, List.map (self.value_binding self) b, self.expr self c)
  | Pexp_function (a, b, c) ->
      Pexp_function (List.map (function_param self) a, Option.map (type_constraint self) b, function_body self c)
  | Pexp_apply (a, b) -> Pexp_apply (self.expr self a, List.map (fun (a, b) -> (a, self.expr self b)) b)
  | Pexp_match (a, b) -> Pexp_match (self.expr self a, self.cases self b)
  | Pexp_try (a, b) -> Pexp_try (self.expr self a, self.cases self b)
  | Pexp_tuple a -> Pexp_tuple (List.map (self.expr self) a)
  | Pexp_construct (a, b) -> Pexp_construct (located self a, Option.map (self.expr self) b)
  | Pexp_variant (a, b) -> Pexp_variant (a, Option.map (self.expr self) b)
  | Pexp_record (a, b) ->
      Pexp_record (List.map (fun (a, b) -> (located self a, self.expr self b)) a, Option.map (self.expr self) b)
  | Pexp_field (a, b) -> Pexp_field (self.expr self a, located self b)
  | Pexp_setfield (a, b, c) -> Pexp_setfield (self.expr self a, located self b, self.expr self c)
  | Pexp_array a -> Pexp_array (List.map (self.expr self) a)
  | Pexp_ifthenelse (a, b, c) -> Pexp_ifthenelse (self.expr self a, self.expr self b, Option.map (self.expr self) c)
  | Pexp_sequence (a, b) -> Pexp_sequence (self.expr self a, self.expr self b)
  | Pexp_while (a, b) -> Pexp_while (self.expr self a, self.expr self b)
  | Pexp_for (a, b, c, d, e) -> Pexp_for (self.pat self a, self.expr self b, self.expr self c, d, self.expr self e)
  | Pexp_constraint (a, b) -> Pexp_constraint (self.expr self a, self.typ self b)
  | Pexp_coerce (a, b, c) -> Pexp_coerce (self.expr self a, Option.map (self.typ self) b, self.typ self c)
  | Pexp_send (a, b) -> Pexp_send (self.expr self a, located self b)
  | Pexp_new a -> Pexp_new (located self a)
  | Pexp_setinstvar (a, b) -> Pexp_setinstvar (located self a, self.expr self b)
  | Pexp_override a -> Pexp_override (List.map (fun (a, b) -> (located self a, self.expr self b)) a)
  | Pexp_letmodule (a, b, c) -> Pexp_letmodule (located self a, self.module_expr self b, self.expr self c)
  | Pexp_letexception (a, b) -> Pexp_letexception (self.extension_constructor self a, self.expr self b)
  | Pexp_assert a -> Pexp_assert (self.expr self a)
  | Pexp_lazy a -> Pexp_lazy (self.expr self a)
  | Pexp_poly (a, b) -> Pexp_poly (self.expr self a, Option.map (self.typ self) b)
  | Pexp_object a -> Pexp_object (self.class_structure self a)
  | Pexp_newtype (a, b) -> Pexp_newtype (located self a, self.expr self b)
  | Pexp_pack a -> Pexp_pack (self.module_expr self a)
  | Pexp_open (a, b) -> Pexp_open (self.open_declaration self a, self.expr self b)
  | Pexp_letop a -> Pexp_letop (letop self a)
  | Pexp_extension a -> Pexp_extension (self.extension self a)
  | Pexp_unreachable -> Pexp_unreachable

let expression self node =
  {
    pexp_desc = expression_desc self node.pexp_desc;
    pexp_loc = self.location self node.pexp_loc;
    pexp_loc_stack = [];
    pexp_attributes = self.attributes self node.pexp_attributes;
  }

let extension_constructor_kind self = function
  | Pext_decl (a, b, c) ->
      Pext_decl (List.map (located self) a, constructor_arguments self b, Option.map (self.typ self) c)
  | Pext_rebind a -> Pext_rebind (located self a)

let extension_constructor self node =
  {
    pext_name = located self node.pext_name;
    pext_kind = extension_constructor_kind self node.pext_kind;
    pext_loc = self.location self node.pext_loc;
    pext_attributes = self.attributes self node.pext_attributes;
  }

let include_infos inner self node =
  {
    pincl_mod = inner node.pincl_mod;
    pincl_loc = self.location self node.pincl_loc;
    pincl_attributes = self.attributes self node.pincl_attributes;
  }

let label_declaration self node =
  {
    pld_name = located self node.pld_name;
    pld_mutable = node.pld_mutable;
    pld_type = self.typ self node.pld_type;
    pld_loc = self.location self node.pld_loc;
    pld_attributes = self.attributes self node.pld_attributes;
  }

let module_binding self node =
  {
    pmb_name = located self node.pmb_name;
    pmb_expr = self.module_expr self node.pmb_expr;
    pmb_attributes = self.attributes self node.pmb_attributes;
    pmb_loc = self.location self node.pmb_loc;
  }

let module_declaration self node =
  {
    pmd_name = located self node.pmd_name;
    pmd_type = self.module_type self node.pmd_type;
    pmd_attributes = self.attributes self node.pmd_attributes;
    pmd_loc = self.location self node.pmd_loc;
  }

let module_substitution self node =
  {
    pms_name = located self node.pms_name;
    pms_manifest = located self node.pms_manifest;
    pms_attributes = self.attributes self node.pms_attributes;
    pms_loc = self.location self node.pms_loc;
  }

let functor_parameter self = function
  | Unit -> Unit
  | Named (a, b) -> Named (located self a, self.module_type self b)

let module_expr_desc self = function
  | Pmod_ident a -> Pmod_ident (located self a)
  | Pmod_structure a -> Pmod_structure (self.structure self a)
  | Pmod_functor (a, b) -> Pmod_functor (functor_parameter self a, self.module_expr self b)
  | Pmod_apply (a, b) -> Pmod_apply (self.module_expr self a, self.module_expr self b)
  | Pmod_apply_unit a -> Pmod_apply_unit (self.module_expr self a)
  | Pmod_constraint (a, b) -> Pmod_constraint (self.module_expr self a, self.module_type self b)
  | Pmod_unpack a -> Pmod_unpack (self.expr self a)
  | Pmod_extension a -> Pmod_extension (self.extension self a)

let module_expr self node =
  {
    pmod_desc = module_expr_desc self node.pmod_desc;
    pmod_loc = self.location self node.pmod_loc;
    pmod_attributes = self.attributes self node.pmod_attributes;
  }

let module_type_desc self = function
  | Pmty_ident a -> Pmty_ident (located self a)
  | Pmty_signature a -> Pmty_signature (self.signature self a)
  | Pmty_functor (a, b) -> Pmty_functor (functor_parameter self a, self.module_type self b)
  | Pmty_with (a, b) -> Pmty_with (self.module_type self a, List.map (self.with_constraint self) b)
  | Pmty_typeof a -> Pmty_typeof (self.module_expr self a)
  | Pmty_extension a -> Pmty_extension (self.extension self a)
  | Pmty_alias a -> Pmty_alias (located self a)

let module_type self node =
  {
    pmty_desc = module_type_desc self node.pmty_desc;
    pmty_loc = self.location self node.pmty_loc;
    pmty_attributes = self.attributes self node.pmty_attributes;
  }

let module_type_declaration self node =
  {
    pmtd_name = located self node.pmtd_name;
    pmtd_type = Option.map (self.module_type self) node.pmtd_type;
    pmtd_attributes = self.attributes self node.pmtd_attributes;
    pmtd_loc = self.location self node.pmtd_loc;
  }

let open_infos inner self node =
  {
    popen_expr = inner node.popen_expr;
    popen_override = node.popen_override;
    popen_loc = self.location self node.popen_loc;
    popen_attributes = self.attributes self node.popen_attributes;
  }

let pattern_desc self = function
  | Ppat_any -> Ppat_any
  | Ppat_var a -> Ppat_var (located self a)
  | Ppat_alias (a, b) -> Ppat_alias (self.pat self a, located self b)
  | Ppat_constant a -> Ppat_constant (self.constant self a)
  | Ppat_interval (a, b) -> Ppat_interval (self.constant self a, self.constant self b)
  | Ppat_tuple a -> Ppat_tuple (List.map (self.pat self) a)
  | Ppat_construct (a, b) ->
      Ppat_construct (located self a, Option.map (fun (a, b) -> (List.map (located self) a, self.pat self b)) b)
  | Ppat_variant (a, b) -> Ppat_variant (a, Option.map (self.pat self) b)
  | Ppat_record (a, b) -> Ppat_record (List.map (fun (a, b) -> (located self a, self.pat self b)) a, b)
  | Ppat_array a -> Ppat_array (List.map (self.pat self) a)
  | Ppat_or (a, b) -> Ppat_or (self.pat self a, self.pat self b)
  | Ppat_constraint (a, b) -> Ppat_constraint (self.pat self a, self.typ self b)
  | Ppat_type a -> Ppat_type (located self a)
  | Ppat_lazy a -> Ppat_lazy (self.pat self a)
  | Ppat_unpack a -> Ppat_unpack (located self a)
  | Ppat_exception a -> Ppat_exception (self.pat self a)
  | Ppat_effect (a, b) -> Ppat_effect (self.pat self a, self.pat self b)
  | Ppat_extension a -> Ppat_extension (self.extension self a)
  | Ppat_open (a, b) -> Ppat_open (located self a, self.pat self b)

let pattern self node =
  {
    ppat_desc = pattern_desc self node.ppat_desc;
    ppat_loc = self.location self node.ppat_loc;
    ppat_loc_stack = [];
    ppat_attributes = self.attributes self node.ppat_attributes;
  }

let payload self = function
  | PStr a -> PStr (self.structure self a)
  | PSig a -> PSig (self.signature self a)
  | PTyp a -> PTyp (self.typ self a)
  | PPat (a, b) -> PPat (self.pat self a, Option.map (self.expr self) b)

let signature_item_desc self = function
  | Psig_value a -> Psig_value (self.value_description self a)
  | Psig_type (a, b) -> Psig_type (a, List.map (self.type_declaration self) b)
  | Psig_typesubst a -> Psig_typesubst (List.map (self.type_declaration self) a)
  | Psig_typext a -> Psig_typext (self.type_extension self a)
  | Psig_exception a -> Psig_exception (self.type_exception self a)
  | Psig_module a -> Psig_module (self.module_declaration self a)
  | Psig_modsubst a -> Psig_modsubst (self.module_substitution self a)
  | Psig_recmodule a -> Psig_recmodule (List.map (self.module_declaration self) a)
  | Psig_modtype a -> Psig_modtype (self.module_type_declaration self a)
  | Psig_modtypesubst a -> Psig_modtypesubst (self.module_type_declaration self a)
  | Psig_open a -> Psig_open (self.open_description self a)
  | Psig_include a -> Psig_include (self.include_description self a)
  | Psig_class a -> Psig_class (List.map (self.class_description self) a)
  | Psig_class_type a -> Psig_class_type (List.map (self.class_type_declaration self) a)
  | Psig_attribute a -> Psig_attribute (self.attribute self a)
  | Psig_extension (a, b) -> Psig_extension (self.extension self a, self.attributes self b)

let signature_item self node =
  {
    psig_desc = signature_item_desc self node.psig_desc;
    psig_loc = self.location self node.psig_loc;
  }

let structure_item_desc self = function
  | Pstr_eval (a, b) -> Pstr_eval (self.expr self a, self.attributes self b)
  | Pstr_value (a, b) -> Pstr_value (a, List.map (self.value_binding self) b)
  | Pstr_primitive a -> Pstr_primitive (self.value_description self a)
  | Pstr_type (a, b) -> Pstr_type (a, List.map (self.type_declaration self) b)
  | Pstr_typext a -> Pstr_typext (self.type_extension self a)
  | Pstr_exception a -> Pstr_exception (self.type_exception self a)
  | Pstr_module a -> Pstr_module (self.module_binding self a)
  | Pstr_recmodule a -> Pstr_recmodule (List.map (self.module_binding self) a)
  | Pstr_modtype a -> Pstr_modtype (self.module_type_declaration self a)
  | Pstr_open a -> Pstr_open (self.open_declaration self a)
  | Pstr_class a -> Pstr_class (List.map (self.class_declaration self) a)
  | Pstr_class_type a -> Pstr_class_type (List.map (self.class_type_declaration self) a)
  | Pstr_include a -> Pstr_include (self.include_declaration self a)
  | Pstr_attribute a -> Pstr_attribute (self.attribute self a)
  | Pstr_extension (a, b) -> Pstr_extension (self.extension self a, self.attributes self b)

let structure_item self node =
  {
    pstr_desc = structure_item_desc self node.pstr_desc;
    pstr_loc = self.location self node.pstr_loc;
  }

let toplevel_directive self node =
  {
    pdir_name = located self node.pdir_name;
    pdir_arg = Option.map (self.directive_argument self) node.pdir_arg;
    pdir_loc = self.location self node.pdir_loc;
  }

let toplevel_phrase self = function
  | Ptop_def a -> Ptop_def (self.structure self a)
  | Ptop_dir a -> Ptop_dir (self.toplevel_directive self a)

let object_field_desc self = function
  | Otag (a, b) -> Otag (located self a, self.typ self b)
  | Oinherit a -> Oinherit (self.typ self a)

let object_field self node =
  {
    pof_desc = object_field_desc self node.pof_desc;
    pof_loc = self.location self node.pof_loc;
    pof_attributes = self.attributes self node.pof_attributes;
  }

let row_field_desc self = function
  | Rtag (a, b, c) -> Rtag (located self a, b, List.map (self.typ self) c)
  | Rinherit a -> Rinherit (self.typ self a)

let row_field self node =
  {
    prf_desc = row_field_desc self node.prf_desc;
    prf_loc = self.location self node.prf_loc;
    prf_attributes = self.attributes self node.prf_attributes;
  }

let core_type_desc self = function
  | Ptyp_any -> Ptyp_any
  | Ptyp_var a -> Ptyp_var a
  | Ptyp_arrow (a, b, c) -> Ptyp_arrow (a, self.typ self b, self.typ self c)
  | Ptyp_tuple a -> Ptyp_tuple (List.map (self.typ self) a)
  | Ptyp_constr (a, b) -> Ptyp_constr (located self a, List.map (self.typ self) b)
  | Ptyp_object (a, b) -> Ptyp_object (List.map (object_field self) a, b)
  | Ptyp_class (a, b) -> Ptyp_class (located self a, List.map (self.typ self) b)
  | Ptyp_alias (a, b) -> Ptyp_alias (self.typ self a, located self b)
  | Ptyp_variant (a, b, c) -> Ptyp_variant (List.map (row_field self) a, b, c)
  | Ptyp_poly (a, b) -> Ptyp_poly (List.map (located self) a, self.typ self b)
  | Ptyp_package a ->
      Ptyp_package ((fun (a, b) -> (located self a, List.map (fun (a, b) -> (located self a, self.typ self b)) b)) a)
  | Ptyp_open (a, b) -> Ptyp_open (located self a, self.typ self b)
  | Ptyp_extension a -> Ptyp_extension (self.extension self a)

let core_type self node =
  {
    ptyp_desc = core_type_desc self node.ptyp_desc;
    ptyp_loc = self.location self node.ptyp_loc;
    ptyp_loc_stack = [];
    ptyp_attributes = self.attributes self node.ptyp_attributes;
  }

let type_declaration self node =
  {
    ptype_name = located self node.ptype_name;
    ptype_params = List.map (fun (a, b) -> (self.typ self a, b)) node.ptype_params;
    ptype_cstrs = List.map (fun (a, b, c) -> (self.typ self a, self.typ self b, self.location self c)) node.ptype_cstrs;
    ptype_kind = self.type_kind self node.ptype_kind;
    ptype_private = node.ptype_private;
    ptype_manifest = Option.map (self.typ self) node.ptype_manifest;
    ptype_attributes = self.attributes self node.ptype_attributes;
    ptype_loc = self.location self node.ptype_loc;
  }

let type_extension self node =
  {
    ptyext_path = located self node.ptyext_path;
    ptyext_params = List.map (fun (a, b) -> (self.typ self a, b)) node.ptyext_params;
    ptyext_constructors = List.map (self.extension_constructor self) node.ptyext_constructors;
    ptyext_private = node.ptyext_private;
    ptyext_loc = self.location self node.ptyext_loc;
    ptyext_attributes = self.attributes self node.ptyext_attributes;
  }

let type_exception self node =
  {
    ptyexn_constructor = self.extension_constructor self node.ptyexn_constructor;
    ptyexn_loc = self.location self node.ptyexn_loc;
    ptyexn_attributes = self.attributes self node.ptyexn_attributes;
  }

let type_kind self = function
  | Ptype_abstract -> Ptype_abstract
  | Ptype_variant a -> Ptype_variant (List.map (self.constructor_declaration self) a)
  | Ptype_record a -> Ptype_record (List.map (self.label_declaration self) a)
  | Ptype_open -> Ptype_open

let value_constraint self = function
  | Pvc_constraint { locally_abstract_univars; typ } ->
      Pvc_constraint { locally_abstract_univars = List.map (located self) locally_abstract_univars;
      typ = self.typ self typ }
  | Pvc_coercion { ground; coercion } ->
      Pvc_coercion { ground = Option.map (self.typ self) ground; coercion = self.typ self coercion }

let value_binding self node =
  {
    pvb_pat = self.pat self node.pvb_pat;
    pvb_expr = self.expr self node.pvb_expr;
    pvb_constraint = Option.map (value_constraint self) node.pvb_constraint;
    pvb_attributes = self.attributes self node.pvb_attributes;
    pvb_loc = self.location self node.pvb_loc;
  }

let value_description self node =
  {
    pval_name = located self node.pval_name;
    pval_type = self.typ self node.pval_type;
    pval_prim = node.pval_prim;
    pval_attributes = self.attributes self node.pval_attributes;
    pval_loc = self.location self node.pval_loc;
  }

let with_constraint self = function
  | Pwith_type (a, b) -> Pwith_type (located self a, self.type_declaration self b)
  | Pwith_module (a, b) -> Pwith_module (located self a, located self b)
  | Pwith_modtype (a, b) -> Pwith_modtype (located self a, self.module_type self b)
  | Pwith_modtypesubst (a, b) -> Pwith_modtypesubst (located self a, self.module_type self b)
  | Pwith_typesubst (a, b) -> Pwith_typesubst (located self a, self.type_declaration self b)
  | Pwith_modsubst (a, b) -> Pwith_modsubst (located self a, located self b)

let default_mapper =
  {
    attribute = attribute;
    attributes = (fun self -> List.map (self.attribute self));
    binding_op = binding_op;
    case = case;
    cases = (fun self -> List.map (self.case self));
    class_declaration = (fun self -> class_infos (self.class_expr self) self);
    class_description = (fun self -> class_infos (self.class_type self) self);
    class_expr = class_expr;
    class_field = class_field;
    class_signature = class_signature;
    class_structure = class_structure;
    class_type = class_type;
    class_type_declaration = (fun self -> class_infos (self.class_type self) self);
    class_type_field = class_type_field;
    constant = constant;
    constructor_declaration = constructor_declaration;
    directive_argument = directive_argument;
    expr = expression;
    extension = (fun self -> fun (a, b) -> (located self a, self.payload self b));
    extension_constructor = extension_constructor;
    include_declaration = (fun self -> include_infos (self.module_expr self) self);
    include_description = (fun self -> include_infos (self.module_type self) self);
    label_declaration = label_declaration;
    location = (fun _ place -> place);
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
    signature = (fun self -> List.map (self.signature_item self));
    signature_item = signature_item;
    structure = (fun self -> List.map (self.structure_item self));
    structure_item = structure_item;
    toplevel_directive = toplevel_directive;
    toplevel_phrase = toplevel_phrase;
    typ = core_type;
    type_declaration = type_declaration;
    type_extension = type_extension;
    type_exception = type_exception;
    type_kind = type_kind;
    value_binding = value_binding;
    value_description = value_description;
    with_constraint = with_constraint;
  }
