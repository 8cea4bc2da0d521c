(* Prints classes and class types. *)

open Parsetree
open Pprintast__words
module Expression = Pprintast__expressions
module Type = Pprintast__types

let bracketed item out items = if items <> [] then print out "[ %a ] " (separated ", " item) items
let applied_class out (class_name, arguments) = print out "%a%a" (bracketed Type.typ) arguments path class_name
let type_equation out (left, right) = print out "constraint %a =@ %a" Type.typ left Type.typ right

let opening out ({ popen_expr; popen_override; _ }, its_attributes) =
  print out "let open%s@[<h>%a@]%a in" (override_word popen_override)
    (each "%a " (marked_attribute "@"))
    its_attributes path popen_expr

(* A class type cannot be put in parentheses. *)
let rec class_type out { pcty_desc; pcty_attributes; _ } =
  let with_attributes shown = print out "@[%t%a@]" shown attributes pcty_attributes in
  match pcty_desc with
  | Pcty_constr (class_name, arguments) -> with_attributes (fun out -> applied_class out (class_name, arguments))
  | Pcty_extension node -> with_attributes (fun out -> extension out node)
  | Pcty_signature { pcsig_self; pcsig_fields } ->
      let self = match pcsig_self with { ptyp_desc = Ptyp_any; ptyp_attributes = []; _ } -> None | typ -> Some typ in
      let opening = Format.dprintf "object%a" (optional " (%a)" Type.typ) self in
      with_attributes (fun out -> block opening type_field out pcsig_fields)
  | Pcty_arrow (label, argument, result) ->
      print out "@[%a%a ->@ %a@]" Type.label label (Type.at Product) argument class_type result
  | Pcty_open (opened, body) -> print out "@[%a@ %a@]" opening (opened, pcty_attributes) class_type body

and type_field out { pctf_desc; pctf_attributes; _ } =
  let form out =
    match pctf_desc with
    | Pctf_inherit parent -> print out "inherit@ %a" class_type parent
    | Pctf_val (label, mutability, virtuality, typ) ->
        print out "val %s%s%a :@ %a" (mutable_word mutability) (virtual_word virtuality) name label Type.typ typ
    | Pctf_method (label, privacy, virtuality, typ) ->
        print out "method %s%s%a :@ %a" (private_word privacy) (virtual_word virtuality) name label Type.scheme typ
    | Pctf_constraint equation -> type_equation out equation
    | Pctf_attribute it -> floating_attribute out it
    | Pctf_extension node -> item_extension out node
  in
  print out "@[<2>%t%a@]" form item_attributes pctf_attributes

let is_simple it = match it.pcl_desc with Pcl_constr _ | Pcl_structure _ | Pcl_constraint _ -> true | _ -> false

let method_body out body =
  match body.pexp_desc with
  | Pexp_poly (value, Some typ) -> print out "@ : %a =@ %a" Type.scheme typ Expression.any value
  | Pexp_poly (value, None) -> Expression.defined_as out value
  | _ -> Expression.defined_as out body

let rec class_expr out it =
  if it.pcl_attributes <> [] then annotated simple out ({ it with pcl_attributes = [] }, it.pcl_attributes)
  else
    match it.pcl_desc with
    | Pcl_constr (class_name, arguments) -> applied_class out (class_name, arguments)
    | Pcl_structure body -> class_structure out body
    | Pcl_fun (label, default, pattern, body) ->
        print out "@[<2>fun %a ->@ %a@]" Expression.value_parameter (label, default, pattern) class_expr body
    | Pcl_apply (applied, given) -> print out "@[<2>%a%a@]" simple applied Expression.arguments given
    | Pcl_let (flag, defined, body) -> print out "@[<hv>%a in@ %a@]" (Expression.bindings flag) defined class_expr body
    | Pcl_constraint (body, typ) -> print out "@[<1>(%a :@ %a)@]" class_expr body class_type typ
    | Pcl_extension node -> extension out node
    | Pcl_open (opened, body) -> print out "@[<hv>%a@ %a@]" opening (opened, []) class_expr body

and simple out it = parenthesised_if (it.pcl_attributes = [] && not (is_simple it)) class_expr out it

and class_structure out { pcstr_self; pcstr_fields } =
  let self =
    match pcstr_self with { ppat_desc = Ppat_any; ppat_attributes = []; _ } -> None | pattern -> Some pattern
  in
  block (Format.dprintf "object%a" (optional " (%a)" Pprintast__patterns.pattern) self) field out pcstr_fields

and field out { pcf_desc; pcf_attributes; _ } =
  let form out =
    match pcf_desc with
    | Pcf_inherit (flag, parent, alias) ->
        print out "inherit%s%a%a" (override_word flag) class_expr parent (optional "@ as %a" name) alias
    | Pcf_val (label, mutability, Cfk_virtual typ) ->
        print out "val %svirtual %a :@ %a" (mutable_word mutability) name label Type.typ typ
    | Pcf_val (label, mutability, Cfk_concrete (flag, value)) ->
        print out "val%s%s%a =@ %a" (override_word flag) (mutable_word mutability) name label Expression.any value
    | Pcf_method (label, privacy, Cfk_virtual typ) ->
        print out "method %svirtual %a :@ %a" (private_word privacy) name label Type.scheme typ
    | Pcf_method (label, privacy, Cfk_concrete (flag, body)) ->
        print out "method%s%s%a%a" (override_word flag) (private_word privacy) name label method_body body
    | Pcf_constraint equation -> type_equation out equation
    | Pcf_initializer body -> print out "initializer@ %a" Expression.any body
    | Pcf_attribute it -> floating_attribute out it
    | Pcf_extension node -> item_extension out node
  in
  print out "@[<2>%t%a@]" form item_attributes pcf_attributes

let classes first sign body =
  group first (fun keyword out { pci_virt; pci_params; pci_name; pci_expr; pci_attributes; _ } ->
      print out "@[<2>%s %s%a%a %s@ %a%a@]" keyword (virtual_word pci_virt) (bracketed Type.parameter) pci_params name
        pci_name sign body pci_expr item_attributes pci_attributes)

let definitions = classes "class" "=" class_expr
let descriptions = classes "class" ":" class_type
let type_definitions = classes "class type" "=" class_type
