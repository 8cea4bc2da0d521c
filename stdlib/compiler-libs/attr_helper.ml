open Parsetree

type error = Multiple_attributes of string | No_payload_expected of string

exception Error of Location.t * error

let get_no_payload_attribute name attributes =
  match Builtin_attributes.select_attributes [ (name, Return) ] attributes with
  | _ :: { attr_name; _ } :: _ -> raise (Error (attr_name.loc, Multiple_attributes attr_name.txt))
  | [ { attr_name; attr_payload; _ } ] ->
      if attr_payload = PStr [] then Some attr_name
      else raise (Error (attr_name.loc, No_payload_expected attr_name.txt))
  | [] -> None

let has_no_payload_attribute name attributes = get_no_payload_attribute name attributes <> None

let report_error_doc out = function
  | Multiple_attributes name -> Format_doc.fprintf out "The attribute %s is repeated." name
  | No_payload_expected name -> Format_doc.fprintf out "The attribute %s takes nothing after its name." name

let report_error = Format_doc.compat report_error_doc

let () =
  Location.register_error_of_exn (function
    | Error (loc, error) -> Some (Location.error_of_printer ~loc report_error_doc error)
    | _ -> None)
