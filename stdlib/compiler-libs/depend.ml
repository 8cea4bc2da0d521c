open Asttypes
open Parsetree
module String = Misc.Stdlib.String

type map_tree = Node of String.Set.t * bound_map
and bound_map = map_tree String.Map.t

let make_leaf unit = Node (String.Set.singleton unit, String.Map.empty)
let make_node members = Node (String.Set.empty, members)
let opaque = make_node String.Map.empty
let rec weaken_map more (Node (units, members)) =
  Node (String.Set.union more units, String.Map.map (weaken_map more) members)
let free_structure_names = ref String.Set.empty
let pp_deps = ref []
let refer units = free_structure_names := String.Set.union units !free_structure_names
let extended scope members = String.Map.union (fun _ _ later -> Some later) scope members
let bind name known scope = match name with Some name -> String.Map.add name known scope | None -> scope

(* What is known of the module at a path. One that is not in scope is a unit. *)
let rec find scope : Longident.t -> map_tree = function
  | Lident name -> Option.value (String.Map.find_opt name scope) ~default:(make_leaf name)
  | Ldot (prefix, name) ->
      let (Node (units, members)) = find scope prefix in
      Option.value (String.Map.find_opt name members) ~default:(Node (units, String.Map.empty))
  | Lapply (applied, argument) ->
      use scope applied;
      use scope argument;
      opaque

and use scope path = match find scope path with Node (units, _) -> refer units

(* Refers to a module, and to all the aliases inside it. *)
let rec use_whole (Node (units, members)) =
  refer units;
  String.Map.iter (fun _ -> use_whole) members

let members_of (Node (units, members)) =
  refer units;
  members

let open_module scope path = extended scope (members_of (find scope path))

let alias scope path =
  if not !Clflags.transparent_modules then use scope path;
  find scope path

(* Goes through items, each of which gives the modules that it brings into scope, and says whether it defines them. *)
let fold_items item scope items =
  let step (scope, defined) it =
    match item scope it with
    | `Defines members -> (extended scope members, extended defined members)
    | `Opens members -> (extended scope members, defined)
  in
  snd (List.fold_left step (scope, String.Map.empty) items)

let defines name known = `Defines (bind name.txt known String.Map.empty)
let all_opaque names = List.fold_left (fun scope name -> bind name.txt opaque scope) String.Map.empty names

let includes known =
  use_whole known;
  `Defines (members_of known)

(* The scope after a pattern, which may unpack modules. *)
let after_patterns scope patterns =
  let scope = ref scope and default = Ast_iterator.default_iterator in
  let pat self pattern =
    (match pattern.ppat_desc with Ppat_unpack name -> scope := bind name.txt opaque !scope | _ -> ());
    default.pat self pattern
  in
  List.iter (pat { default with pat; payload = (fun _ _ -> ()) }) patterns;
  !scope

(* An iterator for one scope. A form that changes the scope visits its parts with another. *)
let rec within scope : Ast_iterator.iterator =
  let default = Ast_iterator.default_iterator in
  let member { txt; _ } = match txt with Longident.Ldot (owner, _) -> use scope owner | _ -> () in
  let opened path = within (open_module scope path.txt) in
  let binding patterns = within (after_patterns scope patterns) in
  let visit_expr (inner : Ast_iterator.iterator) = inner.expr inner in
  let typ self it =
    match it.ptyp_desc with
    | Ptyp_open (path, body) -> (opened path).typ (opened path) body
    | Ptyp_constr (path, _) | Ptyp_class (path, _) | Ptyp_package (path, _) -> member path; default.typ self it
    | _ -> default.typ self it
  in
  let pat self it =
    match it.ppat_desc with
    | Ppat_open (path, body) -> (opened path).pat (opened path) body
    | Ppat_construct (path, _) | Ppat_type path -> member path; default.pat self it
    | Ppat_record (fields, _) -> List.iter (fun (path, _) -> member path) fields; default.pat self it
    | _ -> default.pat self it
  in
  let expr (self : Ast_iterator.iterator) it =
    match it.pexp_desc with
    | Pexp_ident path | Pexp_construct (path, _) | Pexp_field (_, path) | Pexp_setfield (_, path, _) | Pexp_new path ->
        member path;
        default.expr self it
    | Pexp_record (fields, _) -> List.iter (fun (path, _) -> member path) fields; default.expr self it
    | Pexp_let (flag, bindings, body) ->
        let inner = binding (List.map (fun it -> it.pvb_pat) bindings) in
        List.iter (default.value_binding (if flag = Recursive then inner else self)) bindings;
        visit_expr inner body
    | Pexp_letop { let_; ands; body } ->
        List.iter (self.binding_op self) (let_ :: ands);
        visit_expr (binding (List.map (fun it -> it.pbop_pat) (let_ :: ands))) body
    | Pexp_function ({ pparam_desc = Pparam_val (_, given, pattern); _ } :: rest, result, body) ->
        Option.iter (visit_expr self) given;
        self.pat self pattern;
        visit_expr (binding [ pattern ]) { it with pexp_desc = Pexp_function (rest, result, body) }
    | Pexp_function (_ :: rest, result, body) ->
        visit_expr self { it with pexp_desc = Pexp_function (rest, result, body) }
    | Pexp_letmodule (name, defined, body) -> visit_expr (within (bind name.txt (of_module scope defined) scope)) body
    | Pexp_open (it, body) -> visit_expr (within (extended scope (members_of (of_module scope it.popen_expr)))) body
    | _ -> default.expr self it
  in
  let case (self : Ast_iterator.iterator) { pc_lhs; pc_guard; pc_rhs } =
    self.pat self pc_lhs;
    List.iter (visit_expr (binding [ pc_lhs ])) (pc_rhs :: Option.to_list pc_guard)
  in
  let class_expr self it =
    match it.pcl_desc with
    | Pcl_open ({ popen_expr = path; _ }, body) -> (opened path).class_expr (opened path) body
    | Pcl_constr (path, _) -> member path; default.class_expr self it
    | _ -> default.class_expr self it
  in
  let class_type self it =
    match it.pcty_desc with
    | Pcty_open ({ popen_expr = path; _ }, body) -> (opened path).class_type (opened path) body
    | Pcty_constr (path, _) -> member path; default.class_type self it
    | _ -> default.class_type self it
  in
  let extension_constructor self it =
    match it.pext_kind with Pext_rebind path -> member path | Pext_decl _ -> default.extension_constructor self it
  in
  let with_constraint self = function
    | Pwith_module (_, path) | Pwith_modsubst (_, path) -> use scope path.txt
    | other -> default.with_constraint self other
  in
  {
    default with
    typ;
    pat;
    expr;
    case;
    class_expr;
    class_type;
    extension_constructor;
    with_constraint;
    type_extension = (fun self it -> member it.ptyext_path; default.type_extension self it);
    module_expr = (fun _ it -> use_whole (of_module scope it));
    module_type = (fun _ it -> use_whole (of_module_type scope it));
    payload = (fun _ _ -> ());
  }

and after_parameter scope = function
  | Unit -> scope
  | Named (name, typ) ->
      use_whole (of_module_type scope typ);
      bind name.txt opaque scope

and of_module scope it =
  match it.pmod_desc with
  | Pmod_ident path -> alias scope path.txt
  | Pmod_structure items -> make_node (add_implementation_binding scope items)
  | Pmod_functor (parameter, body) ->
      use_whole (of_module (after_parameter scope parameter) body);
      opaque
  | _ ->
      Ast_iterator.default_iterator.module_expr (within scope) it;
      opaque

and of_module_type scope it =
  match it.pmty_desc with
  | Pmty_alias path -> alias scope path.txt
  | Pmty_signature items -> make_node (add_signature_binding scope items)
  | Pmty_typeof described -> of_module scope described
  | Pmty_functor (parameter, result) ->
      use_whole (of_module_type (after_parameter scope parameter) result);
      opaque
  | Pmty_ident { txt = Ldot (owner, _); _ } ->
      use scope owner;
      opaque
  | _ ->
      Ast_iterator.default_iterator.module_type (within scope) it;
      opaque

and structure_item scope item =
  match item.pstr_desc with
  | Pstr_module { pmb_name; pmb_expr; _ } -> defines pmb_name (of_module scope pmb_expr)
  | Pstr_open it -> `Opens (members_of (of_module scope it.popen_expr))
  | Pstr_include it -> includes (of_module scope it.pincl_mod)
  | other ->
      let own = all_opaque (match other with Pstr_recmodule all -> List.map (fun it -> it.pmb_name) all | _ -> []) in
      Ast_iterator.default_iterator.structure_item (within (extended scope own)) item;
      `Defines own

and signature_item scope item =
  match item.psig_desc with
  | Psig_module { pmd_name; pmd_type; _ } -> defines pmd_name (of_module_type scope pmd_type)
  | Psig_modsubst { pms_name; pms_manifest; _ } ->
      `Opens (String.Map.singleton pms_name.txt (alias scope pms_manifest.txt))
  | Psig_open it -> `Opens (members_of (find scope it.popen_expr.txt))
  | Psig_include it -> includes (of_module_type scope it.pincl_mod)
  | other ->
      let own = all_opaque (match other with Psig_recmodule all -> List.map (fun it -> it.pmd_name) all | _ -> []) in
      Ast_iterator.default_iterator.signature_item (within (extended scope own)) item;
      `Defines own

and add_implementation_binding scope items = fold_items structure_item scope items
and add_signature_binding scope items = fold_items signature_item scope items

let add_implementation scope items = ignore (add_implementation_binding scope items)
let add_signature scope items = ignore (add_signature_binding scope items)

let add_use_file scope phrases =
  add_implementation scope (List.concat_map (function Ptop_def items -> items | Ptop_dir _ -> []) phrases)
