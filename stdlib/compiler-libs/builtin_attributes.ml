open Asttypes
open Parsetree
module Names = Misc.Stdlib.String.Map

let is_named name wanted = name.txt = wanted || name.txt = "ocaml." ^ wanted
let attr_equals_builtin attribute = is_named attribute.attr_name
let has_attribute name = List.exists (fun attribute -> attr_equals_builtin attribute name)

type attr_action = Mark_used_only | Return

let select_attributes actions =
  let returns attribute (name, action) = action = Return && attr_equals_builtin attribute name in
  List.filter (fun attribute -> List.exists (returns attribute) actions)

let as_string expression =
  match expression.pexp_desc with Pexp_constant { pconst_desc = Pconst_string (text, _, _); _ } -> Some text | _ -> None

let as_expression = function PStr [ { pstr_desc = Pstr_eval (it, _); _ } ] -> Some it | _ -> None
let text_of payload = Option.bind (as_expression payload) as_string

let error_of_extension (name, payload) =
  let malformed = "The payload of ocaml.error is a string, then any further such nodes." in
  let detail = function
    | { pstr_desc = Pstr_extension ((name, payload), _); _ } when is_named name "error" ->
        Location.msg ~loc:name.loc "%a" Format_doc.pp_print_text (Option.value (text_of payload) ~default:malformed)
    | item -> Location.msg ~loc:item.pstr_loc "%s" malformed
  in
  let loc = name.loc in
  match payload with
  | _ when not (is_named name "error") -> Location.errorf ~loc "No rewriter expanded the extension %s." name.txt
  | PStr [] -> raise Location.Already_displayed_error
  | PStr (first :: rest) ->
      let message = Option.value (text_of (PStr [ first ])) ~default:malformed in
      Location.error_of_printer ~loc ~sub:(List.map detail rest) Format_doc.pp_print_text message
  | _ -> Location.error ~loc malformed

(* The kind and the message that an attribute declares. *)
let as_alert attribute =
  let or_empty = Option.value ~default:"" in
  if attr_equals_builtin attribute "deprecated" then Some ("deprecated", or_empty (text_of attribute.attr_payload))
  else if not (attr_equals_builtin attribute "alert") then None
  else
    match Option.map (fun it -> it.pexp_desc) (as_expression attribute.attr_payload) with
    | Some (Pexp_ident { txt = Lident kind; _ }) -> Some (kind, "")
    | Some (Pexp_apply ({ pexp_desc = Pexp_ident { txt = Lident kind; _ }; _ }, [ (Nolabel, message) ])) ->
        Some (kind, or_empty (as_string message))
    | _ -> None

let lines texts = String.concat "\n" (List.filter (( <> ) "") texts)

let alerts_of_attrs attributes =
  let add alerts (kind, message) =
    Names.update kind (fun earlier -> Some (lines (Option.to_list earlier @ [ message ]))) alerts
  in
  List.fold_left add Names.empty (List.filter_map as_alert attributes)

let leading as_attribute items =
  alerts_of_attrs (List.filter_map Fun.id (List.take_while Option.is_some (List.map as_attribute items)))

let alerts_of_sig ~mark:_ = leading (function { psig_desc = Psig_attribute it; _ } -> Some it | _ -> None)
let alerts_of_str ~mark:_ = leading (function { pstr_desc = Pstr_attribute it; _ } -> Some it | _ -> None)

let check_alerts place attributes name =
  Names.iter (fun kind message -> Location.alert ~kind place (lines [ name; message ])) (alerts_of_attrs attributes)

let warning_attribute ?(ppwarning = true) ({ attr_name; attr_payload; attr_loc } as attribute) =
  let complain why = Location.prerr_warning attr_loc (Attribute_payload (attr_name.txt, why)) in
  let with_text apply =
    match text_of attr_payload with
    | Some text -> ( try apply text with Arg.Bad why -> complain why)
    | None -> if as_alert attribute = None then complain "it takes one string"
  in
  let set_warnings ~fatal text = ignore (Warnings.parse_options fatal text) in
  let place =
    match as_expression attr_payload with Some it when not it.pexp_loc.loc_ghost -> it.pexp_loc | _ -> attr_name.loc
  in
  if is_named attr_name "warning" then with_text (set_warnings ~fatal:false)
  else if is_named attr_name "warnerror" then with_text (set_warnings ~fatal:true)
  else if is_named attr_name "alert" then with_text Warnings.parse_alert_option
  else if ppwarning && is_named attr_name "ppwarning" then
    with_text (fun text -> Location.prerr_warning place (Preprocessor text))

let warning_scope ?ppwarning attributes work =
  Warnings.with_state (Warnings.backup ()) @@ fun () ->
  List.iter (warning_attribute ?ppwarning) (List.rev attributes);
  work ()

let warn_on_literal_pattern = has_attribute "warn_on_literal_pattern"
let explicit_arity = has_attribute "explicit_arity"
let immediate = has_attribute "immediate"
let immediate64 = has_attribute "immediate64"
let has_unboxed = has_attribute "unboxed"
let has_boxed = has_attribute "boxed"
