open Parsetree
open Pprintast__words
module Modules = Pprintast__modules

type space_formatter = (unit, Format.formatter, unit) format

let () =
  payload := Modules.payload;
  Pprintast__expressions.module_expr := Modules.module_expr;
  Pprintast__expressions.class_structure := Pprintast__classes.class_structure

let boxed item out = print out "@[%a@]" item
let lines item out = print out "@[<v>%a@]" (separated "@," item)
let expression = boxed Pprintast__expressions.any
let pattern = Pprintast__patterns.pattern
let core_type = boxed Pprintast__types.scheme
let module_expr = Modules.module_expr
let module_type = Modules.module_type
let structure_item = Modules.structure_item
let signature_item = Modules.signature_item
let structure = lines structure_item
let signature = lines signature_item
let class_expr = Pprintast__classes.class_expr
let class_type = Pprintast__classes.class_type
let class_field = Pprintast__classes.field
let class_type_field = Pprintast__classes.type_field
let binding out = print out "@[<2>%a@]" Pprintast__expressions.binding
let payload = boxed Modules.payload
let string_of_structure = Format.asprintf "%a" structure
let string_of_expression = Format.asprintf "%a" expression
let longident out name = word out (path_spelling value_spelling name)
let constr out name = word out (path_spelling constructor_spelling name)
let tyvar_of_name = variable_spelling
let tyvar out name = word out (tyvar_of_name name)

let directive_argument out { pdira_desc; _ } =
  match pdira_desc with
  | Pdir_string text -> print out "%S" text
  | Pdir_int (digits, suffix) -> print out "%s%a" digits (optional "%a" Format.pp_print_char) suffix
  | Pdir_ident name -> longident out name
  | Pdir_bool truth -> Format.pp_print_bool out truth

let toplevel_phrase out = function
  | Ptop_def items -> Modules.leading_items out items
  | Ptop_dir { pdir_name; pdir_arg; _ } -> print out "#%a%a" name pdir_name (optional " %a" directive_argument) pdir_arg

let top_phrase out phrase = print out "@.%a;;@." toplevel_phrase phrase

module Doc = struct
  let as_text item out value = Format_doc.pp_print_string out (Format.asprintf "%a" item value)
  let longident = as_text longident
  let constr = as_text constr
  let tyvar = as_text tyvar

  let rec is_nominal it =
    it.pexp_attributes = []
    &&
    match it.pexp_desc with
    | Pexp_constant { pconst_desc = Pconst_string _; _ } -> false
    | Pexp_ident _ | Pexp_constant _ | Pexp_construct (_, None) | Pexp_variant (_, None) -> true
    | Pexp_field (inner, _) | Pexp_send (inner, _) -> is_nominal inner
    | _ -> false

  let nominal_exp it = if is_nominal it then Some (Format_doc.doc_printf "%a" (as_text expression) it) else None
end
