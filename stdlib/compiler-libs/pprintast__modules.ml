(* Prints modules, module types and their items. *)

open Asttypes
open Parsetree
open Pprintast__words
module Class = Pprintast__classes
module Expression = Pprintast__expressions
module Type = Pprintast__types

let item out its_attributes =
  Format.kdprintf (fun shown -> print out "@[<2>%t%a@]" shown item_attributes its_attributes)
let open_item opened out it =
  item out it.popen_attributes "open%s%a" (override_word it.popen_override) opened it.popen_expr
let include_item included out it = item out it.pincl_attributes "include@ %a" included it.pincl_mod

let rec module_type out it =
  if it.pmty_attributes <> [] then annotated simple_type out ({ it with pmty_attributes = [] }, it.pmty_attributes)
  else
    match it.pmty_desc with
    | Pmty_ident named -> path out named
    | Pmty_signature items -> block (Format.dprintf "sig") signature_item out items
    | Pmty_functor (given, result) -> print out "@[<2>functor %a ->@ %a@]" parameter given module_type result
    | Pmty_with (base, constraints) ->
        print out "@[<2>%a@ with %a@]" simple_type base (separated "@ and " with_constraint) constraints
    | Pmty_typeof described -> print out "@[<2>module type of@ %a@]" applicable described
    | Pmty_extension node -> extension out node
    | Pmty_alias original -> print out "(module %a)" path original

and simple_type out it =
  let is_open = match it.pmty_desc with Pmty_functor _ | Pmty_with _ | Pmty_typeof _ -> true | _ -> false in
  parenthesised_if (is_open && it.pmty_attributes = []) module_type out it

and parameter out = function
  | Unit -> word out "()"
  | Named (its_name, typ) -> print out "@[<1>(%a :@ %a)@]" module_name its_name module_type typ

and with_constraint out =
  let of_type sign named = Type.definition ~sign (fun out -> path out named) "type" out in
  function
  | Pwith_type (named, declaration) -> of_type "=" named declaration
  | Pwith_typesubst (named, declaration) -> of_type ":=" named declaration
  | Pwith_module (named, original) -> print out "module %a = %a" path named path original
  | Pwith_modsubst (named, original) -> print out "module %a := %a" path named path original
  | Pwith_modtype (named, typ) -> print out "module type %a =@ %a" path named simple_type typ
  | Pwith_modtypesubst (named, typ) -> print out "module type %a :=@ %a" path named simple_type typ

and type_definition sign out { pmtd_name; pmtd_type; pmtd_attributes; _ } =
  let body out = Option.iter (print out " %s@ %a" sign module_type) pmtd_type in
  item out pmtd_attributes "module type %a%t" name pmtd_name body

and declaration typ keyword out { pmd_name; pmd_type; pmd_attributes; _ } =
  match pmd_type.pmty_desc with
  | Pmty_alias original -> item out pmd_attributes "%s %a =@ %a" keyword module_name pmd_name path original
  | _ -> item out pmd_attributes "%s %a :@ %a" keyword module_name pmd_name typ pmd_type

and signature_item out { psig_desc; _ } =
  match psig_desc with
  | Psig_value it -> Type.value_description out it
  | Psig_type (flag, types) -> Type.declarations ~sign:"=" flag out types
  | Psig_typesubst types -> Type.declarations ~sign:":=" Recursive out types
  | Psig_typext it -> Type.type_extension out it
  | Psig_exception it -> Type.type_exception out it
  | Psig_module it -> declaration module_type "module" out it
  | Psig_modsubst it -> item out it.pms_attributes "module %a :=@ %a" name it.pms_name path it.pms_manifest
  (* A constraint would take the next [and] for its own. *)
  | Psig_recmodule modules -> group "module rec" (declaration simple_type) out modules
  | Psig_modtype it -> type_definition "=" out it
  | Psig_modtypesubst it -> type_definition ":=" out it
  | Psig_open it -> open_item path out it
  | Psig_include it -> include_item module_type out it
  | Psig_class classes -> Class.descriptions out classes
  | Psig_class_type classes -> Class.type_definitions out classes
  | Psig_attribute it -> floating_attribute out it
  | Psig_extension (node, its_attributes) -> item out its_attributes "%a" item_extension node

and module_expr out it =
  if it.pmod_attributes <> [] then annotated applicable out ({ it with pmod_attributes = [] }, it.pmod_attributes)
  else
    match it.pmod_desc with
    | Pmod_ident named -> path out named
    | Pmod_structure items -> block (Format.dprintf "struct") structure_item out items
    | Pmod_functor (given, body) -> print out "@[<2>functor %a ->@ %a@]" parameter given module_expr body
    | Pmod_apply (applied, argument) -> print out "@[<2>%a@ (%a)@]" applicable applied module_expr argument
    | Pmod_apply_unit applied -> print out "%a ()" applicable applied
    | Pmod_constraint (body, typ) -> print out "@[<1>(%a :@ %a)@]" module_expr body module_type typ
    | Pmod_unpack value -> print out "@[<2>(val@ %a)@]" Expression.element value
    | Pmod_extension node -> extension out node

and applicable out it =
  let is_open = match it.pmod_desc with Pmod_functor _ -> true | _ -> false in
  parenthesised_if (is_open && it.pmod_attributes = []) module_expr out it

and definition keyword out { pmb_name; pmb_expr; pmb_attributes; _ } =
  item out pmb_attributes "%s %a =@ %a" keyword module_name pmb_name module_expr pmb_expr

and evaluation out (value, its_attributes) = item out its_attributes "%a" Expression.any value

and structure_item out { pstr_desc; _ } =
  match pstr_desc with
  | Pstr_eval (value, its_attributes) -> print out ";; %a" evaluation (value, its_attributes)
  | Pstr_value (flag, defined) -> Expression.bindings flag out defined
  | Pstr_primitive it -> Type.value_description out it
  | Pstr_type (flag, types) -> Type.declarations ~sign:"=" flag out types
  | Pstr_typext it -> Type.type_extension out it
  | Pstr_exception it -> Type.type_exception out it
  | Pstr_module it -> definition "module" out it
  | Pstr_recmodule modules -> group "module rec" definition out modules
  | Pstr_modtype it -> type_definition "=" out it
  | Pstr_open it -> open_item module_expr out it
  | Pstr_class classes -> Class.definitions out classes
  | Pstr_class_type classes -> Class.type_definitions out classes
  | Pstr_include it -> include_item module_expr out it
  | Pstr_attribute it -> floating_attribute out it
  | Pstr_extension (node, its_attributes) -> item out its_attributes "%a" item_extension node

(* Items that begin a phrase or a payload, where an expression needs no [;;] before it. *)
let leading_items out = function
  | { pstr_desc = Pstr_eval (value, its_attributes); _ } :: rest ->
      print out "@[<hv>%a%a@]" evaluation (value, its_attributes) (each "@ %a" structure_item) rest
  | items -> print out "@[<hv>%a@]" (separated "@ " structure_item) items

let payload out = function
  | PStr items -> leading_items out items
  | PSig items -> print out ":%a" (each "@ %a" signature_item) items
  | PTyp typ -> print out ":@ %a" Type.typ typ
  | PPat (pattern, guard) ->
      print out "?@ %a%a" Pprintast__patterns.pattern pattern (optional "@ when %a" Expression.any) guard
