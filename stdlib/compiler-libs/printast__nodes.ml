(* scripts/generate_tree.py wrote this file from parsetree.mli. Change those, and run the script. *)

open Parsetree
open Printast__outline

let rec constant it = node "constant" [ constant_desc it.pconst_desc; location it.pconst_loc ]

and constant_desc = function
  | Pconst_integer (a, b) -> node "Pconst_integer" [ string a; option char b ]
  | Pconst_char a -> node "Pconst_char" [ char a ]
  | Pconst_string (a, b, c) -> node "Pconst_string" [ string a; location b; option string c ]
  | Pconst_float (a, b) -> node "Pconst_float" [ string a; option char b ]

and attribute it = node "attribute" [ loc string it.attr_name; payload it.attr_payload; location it.attr_loc ]

and payload = function
  | PStr a -> node "PStr" [ list structure_item a ]
  | PSig a -> node "PSig" [ list signature_item a ]
  | PTyp a -> node "PTyp" [ core_type a ]
  | PPat (a, b) -> node "PPat" [ pattern a; option expression b ]

and core_type it =
  node "core_type" [ core_type_desc it.ptyp_desc; location it.ptyp_loc; list attribute it.ptyp_attributes ]

and core_type_desc = function
  | Ptyp_any -> node "Ptyp_any" []
  | Ptyp_var a -> node "Ptyp_var" [ string a ]
  | Ptyp_arrow (a, b, c) -> node "Ptyp_arrow" [ arg_label a; core_type b; core_type c ]
  | Ptyp_tuple a -> node "Ptyp_tuple" [ list core_type a ]
  | Ptyp_constr (a, b) -> node "Ptyp_constr" [ loc longident a; list core_type b ]
  | Ptyp_object (a, b) -> node "Ptyp_object" [ list object_field a; closed_flag b ]
  | Ptyp_class (a, b) -> node "Ptyp_class" [ loc longident a; list core_type b ]
  | Ptyp_alias (a, b) -> node "Ptyp_alias" [ core_type a; loc string b ]
  | Ptyp_variant (a, b, c) -> node "Ptyp_variant" [ list row_field a; closed_flag b; option (list label) c ]
  | Ptyp_poly (a, b) -> node "Ptyp_poly" [ list (loc string) a; core_type b ]
  | Ptyp_package a ->
      node "Ptyp_package" [ (fun (a, b) -> tuple [ loc longident a; list (fun (a, b) -> tuple [ loc longident a;
      core_type b ]) b ]) a ]
  | Ptyp_open (a, b) -> node "Ptyp_open" [ loc longident a; core_type b ]
  | Ptyp_extension a -> node "Ptyp_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a ]

and row_field it =
  node "row_field" [ row_field_desc it.prf_desc; location it.prf_loc; list attribute it.prf_attributes ]

and row_field_desc = function
  | Rtag (a, b, c) -> node "Rtag" [ loc label a; bool b; list core_type c ]
  | Rinherit a -> node "Rinherit" [ core_type a ]

and object_field it =
  node "object_field" [ object_field_desc it.pof_desc; location it.pof_loc; list attribute it.pof_attributes ]

and object_field_desc = function
  | Otag (a, b) -> node "Otag" [ loc label a; core_type b ]
  | Oinherit a -> node "Oinherit" [ core_type a ]

and pattern it = node "pattern" [ pattern_desc it.ppat_desc; location it.ppat_loc; list attribute it.ppat_attributes ]

and pattern_desc = function
  | Ppat_any -> node "Ppat_any" []
  | Ppat_var a -> node "Ppat_var" [ loc string a ]
  | Ppat_alias (a, b) -> node "Ppat_alias" [ pattern a; loc string b ]
  | Ppat_constant a -> node "Ppat_constant" [ constant a ]
  | Ppat_interval (a, b) -> node "Ppat_interval" [ constant a; constant b ]
  | Ppat_tuple a -> node "Ppat_tuple" [ list pattern a ]
  | Ppat_construct (a, b) ->
      node "Ppat_construct" [ loc longident a; option (fun (a, b) -> tuple [ list (loc string) a; pattern b ]) b ]
  | Ppat_variant (a, b) -> node "Ppat_variant" [ label a; option pattern b ]
  | Ppat_record (a, b) ->
      node "Ppat_record" [ list (fun (a, b) -> tuple [ loc longident a; pattern b ]) a; closed_flag b ]
  | Ppat_array a -> node "Ppat_array" [ list pattern a ]
  | Ppat_or (a, b) -> node "Ppat_or" [ pattern a; pattern b ]
  | Ppat_constraint (a, b) -> node "Ppat_constraint" [ pattern a; core_type b ]
  | Ppat_type a -> node "Ppat_type" [ loc longident a ]
  | Ppat_lazy a -> node "Ppat_lazy" [ pattern a ]
  | Ppat_unpack a -> node "Ppat_unpack" [ loc (option string) a ]
  | Ppat_exception a -> node "Ppat_exception" [ pattern a ]
  | Ppat_effect (a, b) -> node "Ppat_effect" [ pattern a; pattern b ]
  | Ppat_extension a -> node "Ppat_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a ]
  | Ppat_open (a, b) -> node "Ppat_open" [ loc longident a; pattern b ]

and expression it =
  node "expression" [ expression_desc it.pexp_desc; location it.pexp_loc; list attribute it.pexp_attributes ]

and expression_desc = function
  | Pexp_ident a -> node "Pexp_ident" [ loc longident a ]
  | Pexp_constant a -> node "Pexp_constant" [ constant a ]
  | Pexp_let (a, b, c) -> node "Pexp_let" [ rec_flag a; list value_binding b; expression c ]
  | Pexp_function (a, b, c) -> node "Pexp_function" [ list function_param a; option type_constraint b; function_body c ]
  | Pexp_apply (a, b) -> node "Pexp_apply" [ expression a; list (fun (a, b) -> tuple [ arg_label a; expression b ]) b ]
  | Pexp_match (a, b) -> node "Pexp_match" [ expression a; list case b ]
  | Pexp_try (a, b) -> node "Pexp_try" [ expression a; list case b ]
  | Pexp_tuple a -> node "Pexp_tuple" [ list expression a ]
  | Pexp_construct (a, b) -> node "Pexp_construct" [ loc longident a; option expression b ]
  | Pexp_variant (a, b) -> node "Pexp_variant" [ label a; option expression b ]
  | Pexp_record (a, b) ->
      node "Pexp_record" [ list (fun (a, b) -> tuple [ loc longident a; expression b ]) a; option expression b ]
  | Pexp_field (a, b) -> node "Pexp_field" [ expression a; loc longident b ]
  | Pexp_setfield (a, b, c) -> node "Pexp_setfield" [ expression a; loc longident b; expression c ]
  | Pexp_array a -> node "Pexp_array" [ list expression a ]
  | Pexp_ifthenelse (a, b, c) -> node "Pexp_ifthenelse" [ expression a; expression b; option expression c ]
  | Pexp_sequence (a, b) -> node "Pexp_sequence" [ expression a; expression b ]
  | Pexp_while (a, b) -> node "Pexp_while" [ expression a; expression b ]
  | Pexp_for (a, b, c, d, e) ->
      node "Pexp_for" [ pattern a; expression b; expression c; direction_flag d; expression e ]
  | Pexp_constraint (a, b) -> node "Pexp_constraint" [ expression a; core_type b ]
  | Pexp_coerce (a, b, c) -> node "Pexp_coerce" [ expression a; option core_type b; core_type c ]
  | Pexp_send (a, b) -> node "Pexp_send" [ expression a; loc label b ]
  | Pexp_new a -> node "Pexp_new" [ loc longident a ]
  | Pexp_setinstvar (a, b) -> node "Pexp_setinstvar" [ loc label a; expression b ]
  | Pexp_override a -> node "Pexp_override" [ list (fun (a, b) -> tuple [ loc label a; expression b ]) a ]
  | Pexp_letmodule (a, b, c) -> node "Pexp_letmodule" [ loc (option string) a; module_expr b; expression c ]
  | Pexp_letexception (a, b) -> node "Pexp_letexception" [ extension_constructor a; expression b ]
  | Pexp_assert a -> node "Pexp_assert" [ expression a ]
  | Pexp_lazy a -> node "Pexp_lazy" [ expression a ]
  | Pexp_poly (a, b) -> node "Pexp_poly" [ expression a; option core_type b ]
  | Pexp_object a -> node "Pexp_object" [ class_structure a ]
  | Pexp_newtype (a, b) -> node "Pexp_newtype" [ loc string a; expression b ]
  | Pexp_pack a -> node "Pexp_pack" [ module_expr a ]
  | Pexp_open (a, b) -> node "Pexp_open" [ open_infos module_expr a; expression b ]
  | Pexp_letop a -> node "Pexp_letop" [ letop a ]
  | Pexp_extension a -> node "Pexp_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a ]
  | Pexp_unreachable -> node "Pexp_unreachable" []

and case it = node "case" [ pattern it.pc_lhs; option expression it.pc_guard; expression it.pc_rhs ]

and letop it = node "letop" [ binding_op it.let_; list binding_op it.ands; expression it.body ]

and binding_op it =
  node "binding_op" [ loc string it.pbop_op; pattern it.pbop_pat; expression it.pbop_exp; location it.pbop_loc ]

and function_param_desc = function
  | Pparam_val (a, b, c) -> node "Pparam_val" [ arg_label a; option expression b; pattern c ]
  | Pparam_newtype a -> node "Pparam_newtype" [ loc string a ]

and function_param it = node "function_param" [ location it.pparam_loc; function_param_desc it.pparam_desc ]

and function_body = function
  | Pfunction_body a -> node "Pfunction_body" [ expression a ]
  | Pfunction_cases (a, b, c) -> node "Pfunction_cases" [ list case a; location b; list attribute c ]

and type_constraint = function
  | Pconstraint a -> node "Pconstraint" [ core_type a ]
  | Pcoerce (a, b) -> node "Pcoerce" [ option core_type a; core_type b ]

and value_description it =
  node "value_description" [ loc string it.pval_name; core_type it.pval_type; list string it.pval_prim;
  list attribute it.pval_attributes; location it.pval_loc ]

and type_declaration it =
  node "type_declaration" [ loc string it.ptype_name; list (fun (a, b) -> tuple [ core_type a; (fun (a,
  b) -> tuple [ variance a; injectivity b ]) b ]) it.ptype_params; list (fun (a, b, c) -> tuple [ core_type a;
  core_type b; location c ]) it.ptype_cstrs; type_kind it.ptype_kind; private_flag it.ptype_private;
  option core_type it.ptype_manifest; list attribute it.ptype_attributes; location it.ptype_loc ]

and type_kind = function
  | Ptype_abstract -> node "Ptype_abstract" []
  | Ptype_variant a -> node "Ptype_variant" [ list constructor_declaration a ]
  | Ptype_record a -> node "Ptype_record" [ list label_declaration a ]
  | Ptype_open -> node "Ptype_open" []

and label_declaration it =
  node "label_declaration" [ loc string it.pld_name; mutable_flag it.pld_mutable; core_type it.pld_type;
  location it.pld_loc; list attribute it.pld_attributes ]

and constructor_declaration it =
  node "constructor_declaration" [ loc string it.pcd_name; list (loc string) it.pcd_vars;
  constructor_arguments it.pcd_args; option core_type it.pcd_res; location it.pcd_loc;
  list attribute it.pcd_attributes ]

and constructor_arguments = function
  | Pcstr_tuple a -> node "Pcstr_tuple" [ list core_type a ]
  | Pcstr_record a -> node "Pcstr_record" [ list label_declaration a ]

and type_extension it =
  node "type_extension" [ loc longident it.ptyext_path; list (fun (a, b) -> tuple [ core_type a; (fun (a,
  b) -> tuple [ variance a; injectivity b ]) b ]) it.ptyext_params; list extension_constructor it.ptyext_constructors;
  private_flag it.ptyext_private; location it.ptyext_loc; list attribute it.ptyext_attributes ]

and extension_constructor it =
  node "extension_constructor" [ loc string it.pext_name; extension_constructor_kind it.pext_kind; location it.pext_loc;
  list attribute it.pext_attributes ]

and type_exception it =
  node "type_exception" [ extension_constructor it.ptyexn_constructor; location it.ptyexn_loc;
  list attribute it.ptyexn_attributes ]

and extension_constructor_kind = function
  | Pext_decl (a, b, c) -> node "Pext_decl" [ list (loc string) a; constructor_arguments b; option core_type c ]
  | Pext_rebind a -> node "Pext_rebind" [ loc longident a ]

and class_type it =
  node "class_type" [ class_type_desc it.pcty_desc; location it.pcty_loc; list attribute it.pcty_attributes ]

and class_type_desc = function
  | Pcty_constr (a, b) -> node "Pcty_constr" [ loc longident a; list core_type b ]
  | Pcty_signature a -> node "Pcty_signature" [ class_signature a ]
  | Pcty_arrow (a, b, c) -> node "Pcty_arrow" [ arg_label a; core_type b; class_type c ]
  | Pcty_extension a -> node "Pcty_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a ]
  | Pcty_open (a, b) -> node "Pcty_open" [ open_infos (loc longident) a; class_type b ]

and class_signature it = node "class_signature" [ core_type it.pcsig_self; list class_type_field it.pcsig_fields ]

and class_type_field it =
  node "class_type_field" [ class_type_field_desc it.pctf_desc; location it.pctf_loc;
  list attribute it.pctf_attributes ]

and class_type_field_desc = function
  | Pctf_inherit a -> node "Pctf_inherit" [ class_type a ]
  | Pctf_val a ->
      node "Pctf_val" [ (fun (a, b, c, d) -> tuple [ loc label a; mutable_flag b; virtual_flag c; core_type d ]) a ]
  | Pctf_method a ->
      node "Pctf_method" [ (fun (a, b, c, d) -> tuple [ loc label a; private_flag b; virtual_flag c; core_type d ]) a ]
  | Pctf_constraint a -> node "Pctf_constraint" [ (fun (a, b) -> tuple [ core_type a; core_type b ]) a ]
  | Pctf_attribute a -> node "Pctf_attribute" [ attribute a ]
  | Pctf_extension a -> node "Pctf_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a ]

and class_infos : 'a. ('a -> t) -> 'a class_infos -> t = fun inner it ->
  node "class_infos" [ virtual_flag it.pci_virt; list (fun (a, b) -> tuple [ core_type a; (fun (a,
  b) -> tuple [ variance a; injectivity b ]) b ]) it.pci_params; loc string it.pci_name; inner it.pci_expr;
  location it.pci_loc; list attribute it.pci_attributes ]

and class_expr it =
  node "class_expr" [ class_expr_desc it.pcl_desc; location it.pcl_loc; list attribute it.pcl_attributes ]

and class_expr_desc = function
  | Pcl_constr (a, b) -> node "Pcl_constr" [ loc longident a; list core_type b ]
  | Pcl_structure a -> node "Pcl_structure" [ class_structure a ]
  | Pcl_fun (a, b, c, d) -> node "Pcl_fun" [ arg_label a; option expression b; pattern c; class_expr d ]
  | Pcl_apply (a, b) -> node "Pcl_apply" [ class_expr a; list (fun (a, b) -> tuple [ arg_label a; expression b ]) b ]
  | Pcl_let (a, b, c) -> node "Pcl_let" [ rec_flag a; list value_binding b; class_expr c ]
  | Pcl_constraint (a, b) -> node "Pcl_constraint" [ class_expr a; class_type b ]
  | Pcl_extension a -> node "Pcl_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a ]
  | Pcl_open (a, b) -> node "Pcl_open" [ open_infos (loc longident) a; class_expr b ]

and class_structure it = node "class_structure" [ pattern it.pcstr_self; list class_field it.pcstr_fields ]

and class_field it =
  node "class_field" [ class_field_desc it.pcf_desc; location it.pcf_loc; list attribute it.pcf_attributes ]

and class_field_desc = function
  | Pcf_inherit (a, b, c) -> node "Pcf_inherit" [ override_flag a; class_expr b; option (loc string) c ]
  | Pcf_val a -> node "Pcf_val" [ (fun (a, b, c) -> tuple [ loc label a; mutable_flag b; class_field_kind c ]) a ]
  | Pcf_method a -> node "Pcf_method" [ (fun (a, b, c) -> tuple [ loc label a; private_flag b; class_field_kind c ]) a ]
  | Pcf_constraint a -> node "Pcf_constraint" [ (fun (a, b) -> tuple [ core_type a; core_type b ]) a ]
  | Pcf_initializer a -> node "Pcf_initializer" [ expression a ]
  | Pcf_attribute a -> node "Pcf_attribute" [ attribute a ]
  | Pcf_extension a -> node "Pcf_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a ]

and class_field_kind = function
  | Cfk_virtual a -> node "Cfk_virtual" [ core_type a ]
  | Cfk_concrete (a, b) -> node "Cfk_concrete" [ override_flag a; expression b ]

and module_type it =
  node "module_type" [ module_type_desc it.pmty_desc; location it.pmty_loc; list attribute it.pmty_attributes ]

and module_type_desc = function
  | Pmty_ident a -> node "Pmty_ident" [ loc longident a ]
  | Pmty_signature a -> node "Pmty_signature" [ list signature_item a ]
  | Pmty_functor (a, b) -> node "Pmty_functor" [ functor_parameter a; module_type b ]
  | Pmty_with (a, b) -> node "Pmty_with" [ module_type a; list with_constraint b ]
  | Pmty_typeof a -> node "Pmty_typeof" [ module_expr a ]
  | Pmty_extension a -> node "Pmty_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a ]
  | Pmty_alias a -> node "Pmty_alias" [ loc longident a ]

and functor_parameter = function
  | Unit -> node "Unit" []
  | Named (a, b) -> node "Named" [ loc (option string) a; module_type b ]

and signature_item it = node "signature_item" [ signature_item_desc it.psig_desc; location it.psig_loc ]

and signature_item_desc = function
  | Psig_value a -> node "Psig_value" [ value_description a ]
  | Psig_type (a, b) -> node "Psig_type" [ rec_flag a; list type_declaration b ]
  | Psig_typesubst a -> node "Psig_typesubst" [ list type_declaration a ]
  | Psig_typext a -> node "Psig_typext" [ type_extension a ]
  | Psig_exception a -> node "Psig_exception" [ type_exception a ]
  | Psig_module a -> node "Psig_module" [ module_declaration a ]
  | Psig_modsubst a -> node "Psig_modsubst" [ module_substitution a ]
  | Psig_recmodule a -> node "Psig_recmodule" [ list module_declaration a ]
  | Psig_modtype a -> node "Psig_modtype" [ module_type_declaration a ]
  | Psig_modtypesubst a -> node "Psig_modtypesubst" [ module_type_declaration a ]
  | Psig_open a -> node "Psig_open" [ open_infos (loc longident) a ]
  | Psig_include a -> node "Psig_include" [ include_infos module_type a ]
  | Psig_class a -> node "Psig_class" [ list (class_infos class_type) a ]
  | Psig_class_type a -> node "Psig_class_type" [ list (class_infos class_type) a ]
  | Psig_attribute a -> node "Psig_attribute" [ attribute a ]
  | Psig_extension (a, b) ->
      node "Psig_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a; list attribute b ]

and module_declaration it =
  node "module_declaration" [ loc (option string) it.pmd_name; module_type it.pmd_type;
  list attribute it.pmd_attributes; location it.pmd_loc ]

and module_substitution it =
  node "module_substitution" [ loc string it.pms_name; loc longident it.pms_manifest; list attribute it.pms_attributes;
  location it.pms_loc ]

and module_type_declaration it =
  node "module_type_declaration" [ loc string it.pmtd_name; option module_type it.pmtd_type;
  list attribute it.pmtd_attributes; location it.pmtd_loc ]

and open_infos : 'a. ('a -> t) -> 'a open_infos -> t = fun inner it ->
  node "open_infos" [ inner it.popen_expr; override_flag it.popen_override; location it.popen_loc;
  list attribute it.popen_attributes ]

and include_infos : 'a. ('a -> t) -> 'a include_infos -> t = fun inner it ->
  node "include_infos" [ inner it.pincl_mod; location it.pincl_loc; list attribute it.pincl_attributes ]

and with_constraint = function
  | Pwith_type (a, b) -> node "Pwith_type" [ loc longident a; type_declaration b ]
  | Pwith_module (a, b) -> node "Pwith_module" [ loc longident a; loc longident b ]
  | Pwith_modtype (a, b) -> node "Pwith_modtype" [ loc longident a; module_type b ]
  | Pwith_modtypesubst (a, b) -> node "Pwith_modtypesubst" [ loc longident a; module_type b ]
  | Pwith_typesubst (a, b) -> node "Pwith_typesubst" [ loc longident a; type_declaration b ]
  | Pwith_modsubst (a, b) -> node "Pwith_modsubst" [ loc longident a; loc longident b ]

and module_expr it =
  node "module_expr" [ module_expr_desc it.pmod_desc; location it.pmod_loc; list attribute it.pmod_attributes ]

and module_expr_desc = function
  | Pmod_ident a -> node "Pmod_ident" [ loc longident a ]
  | Pmod_structure a -> node "Pmod_structure" [ list structure_item a ]
  | Pmod_functor (a, b) -> node "Pmod_functor" [ functor_parameter a; module_expr b ]
  | Pmod_apply (a, b) -> node "Pmod_apply" [ module_expr a; module_expr b ]
  | Pmod_apply_unit a -> node "Pmod_apply_unit" [ module_expr a ]
  | Pmod_constraint (a, b) -> node "Pmod_constraint" [ module_expr a; module_type b ]
  | Pmod_unpack a -> node "Pmod_unpack" [ expression a ]
  | Pmod_extension a -> node "Pmod_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a ]

and structure_item it = node "structure_item" [ structure_item_desc it.pstr_desc; location it.pstr_loc ]

and structure_item_desc = function
  | Pstr_eval (a, b) -> node "Pstr_eval" [ expression a; list attribute b ]
  | Pstr_value (a, b) -> node "Pstr_value" [ rec_flag a; list value_binding b ]
  | Pstr_primitive a -> node "Pstr_primitive" [ value_description a ]
  | Pstr_type (a, b) -> node "Pstr_type" [ rec_flag a; list type_declaration b ]
  | Pstr_typext a -> node "Pstr_typext" [ type_extension a ]
  | Pstr_exception a -> node "Pstr_exception" [ type_exception a ]
  | Pstr_module a -> node "Pstr_module" [ module_binding a ]
  | Pstr_recmodule a -> node "Pstr_recmodule" [ list module_binding a ]
  | Pstr_modtype a -> node "Pstr_modtype" [ module_type_declaration a ]
  | Pstr_open a -> node "Pstr_open" [ open_infos module_expr a ]
  | Pstr_class a -> node "Pstr_class" [ list (class_infos class_expr) a ]
  | Pstr_class_type a -> node "Pstr_class_type" [ list (class_infos class_type) a ]
  | Pstr_include a -> node "Pstr_include" [ include_infos module_expr a ]
  | Pstr_attribute a -> node "Pstr_attribute" [ attribute a ]
  | Pstr_extension (a, b) ->
      node "Pstr_extension" [ (fun (a, b) -> tuple [ loc string a; payload b ]) a; list attribute b ]

and value_constraint = function
  | Pvc_constraint { locally_abstract_univars; typ } ->
      node "Pvc_constraint" [ list (loc string) locally_abstract_univars; core_type typ ]
  | Pvc_coercion { ground; coercion } -> node "Pvc_coercion" [ option core_type ground; core_type coercion ]

and value_binding it =
  node "value_binding" [ pattern it.pvb_pat; expression it.pvb_expr; option value_constraint it.pvb_constraint;
  list attribute it.pvb_attributes; location it.pvb_loc ]

and module_binding it =
  node "module_binding" [ loc (option string) it.pmb_name; module_expr it.pmb_expr; list attribute it.pmb_attributes;
  location it.pmb_loc ]

and toplevel_phrase = function
  | Ptop_def a -> node "Ptop_def" [ list structure_item a ]
  | Ptop_dir a -> node "Ptop_dir" [ toplevel_directive a ]

and toplevel_directive it =
  node "toplevel_directive" [ loc string it.pdir_name; option directive_argument it.pdir_arg; location it.pdir_loc ]

and directive_argument it = node "directive_argument" [ directive_argument_desc it.pdira_desc; location it.pdira_loc ]

and directive_argument_desc = function
  | Pdir_string a -> node "Pdir_string" [ string a ]
  | Pdir_int (a, b) -> node "Pdir_int" [ string a; option char b ]
  | Pdir_ident a -> node "Pdir_ident" [ longident a ]
  | Pdir_bool a -> node "Pdir_bool" [ bool a ]
