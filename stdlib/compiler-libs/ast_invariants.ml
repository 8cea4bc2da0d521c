open Asttypes
open Parsetree

let refuse place why = raise (Syntaxerr.Error (Ill_formed_ast (place, why)))
let at_least count place what parts = if List.compare_length_with parts count < 0 then refuse place what
let tuple place = at_least 2 place "a tuple needs two parts"
let some place what = at_least 1 place ("there must be at least one " ^ what)

let plain { txt; loc } =
  let rec check : Longident.t -> unit = function
    | Lident _ -> ()
    | Ldot (prefix, _) -> check prefix
    | Lapply _ -> refuse loc "this path may not apply a functor"
  in
  check txt

let typ { ptyp_desc; ptyp_loc = place; _ } =
  match ptyp_desc with
  | Ptyp_tuple parts -> tuple place parts
  | Ptyp_package (_, equations) -> List.iter (fun (name, _) -> plain name) equations
  | _ -> ()

let record place fields =
  some place "field" fields;
  List.iter (fun (name, _) -> plain name) fields

let pattern { ppat_desc; ppat_loc = place; _ } =
  match ppat_desc with
  | Ppat_tuple parts -> tuple place parts
  | Ppat_record (fields, _) -> record place fields
  | Ppat_construct (name, _) -> plain name
  | _ -> ()

let is_value parameter = match parameter.pparam_desc with Pparam_val _ -> true | Pparam_newtype _ -> false

let expression { pexp_desc; pexp_loc = place; _ } =
  match pexp_desc with
  | Pexp_tuple parts -> tuple place parts
  | Pexp_record (fields, _) -> record place fields
  | Pexp_apply (_, arguments) -> some place "argument" arguments
  | Pexp_let (_, bindings, _) -> some place "binding" bindings
  | Pexp_function (parameters, _, Pfunction_body _) -> some place "parameter" (List.filter is_value parameters)
  | Pexp_ident name | Pexp_construct (name, _) | Pexp_field (_, name) | Pexp_setfield (_, name, _) | Pexp_new name ->
      plain name
  | _ -> ()

let class_expr { pcl_desc; pcl_loc; _ } =
  match pcl_desc with
  | Pcl_apply (_, arguments) -> some pcl_loc "argument" arguments
  | Pcl_constr (name, _) -> plain name
  | _ -> ()

let structure_item { pstr_desc; pstr_loc } =
  match pstr_desc with
  | Pstr_type (_, declarations) -> some pstr_loc "type" declarations
  | Pstr_value (_, bindings) -> some pstr_loc "binding" bindings
  | _ -> ()

let signature_item { psig_desc; psig_loc } =
  match psig_desc with Psig_type (_, declarations) -> some psig_loc "type" declarations | _ -> ()

let type_declaration { ptype_kind; ptype_loc; _ } =
  match ptype_kind with Ptype_record fields -> some ptype_loc "field" fields | _ -> ()

let inherited place attributes = if attributes <> [] then refuse place "an inherited type takes its attributes itself"
let row_field it = match it.prf_desc with Rinherit _ -> inherited it.prf_loc it.prf_attributes | Rtag _ -> ()
let object_field it = match it.pof_desc with Oinherit _ -> inherited it.pof_loc it.pof_attributes | Otag _ -> ()

let checker =
  let default = Ast_iterator.default_iterator in
  let also check visit self node =
    check node;
    visit self node
  in
  {
    default with
    typ = also typ default.typ;
    pat = also pattern default.pat;
    expr = also expression default.expr;
    class_expr = also class_expr default.class_expr;
    structure_item = also structure_item default.structure_item;
    signature_item = also signature_item default.signature_item;
    type_declaration = also type_declaration default.type_declaration;
    row_field = also row_field default.row_field;
    object_field = also object_field default.object_field;
    module_expr = also (fun it -> match it.pmod_desc with Pmod_ident name -> plain name | _ -> ()) default.module_expr;
    module_type = also (fun it -> match it.pmty_desc with Pmty_alias name -> plain name | _ -> ()) default.module_type;
    extension_constructor =
      also (fun it -> match it.pext_kind with Pext_rebind name -> plain name | _ -> ()) default.extension_constructor;
    with_constraint =
      also (function Pwith_type (name, _) | Pwith_module (name, _) -> plain name | _ -> ()) default.with_constraint;
  }

let structure = checker.structure checker
let signature = checker.signature checker
