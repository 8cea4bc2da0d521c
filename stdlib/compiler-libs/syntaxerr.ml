type invalid_package_type =
  | Parameterized_types
  | Constrained_types
  | Private_types
  | Not_with_type
  | Neither_identifier_nor_with_type

type error =
  | Unclosed of Location.t * string * Location.t * string
  | Expecting of Location.t * string
  | Not_expecting of Location.t * string
  | Applicative_path of Location.t
  | Variable_in_scope of Location.t * string
  | Other of Location.t
  | Ill_formed_ast of Location.t * string
  | Invalid_package_type of Location.t * invalid_package_type
  | Removed_string_set of Location.t

exception Error of error
exception Escape_error

let location_of_error = function
  | Unclosed (place, _, _, _)
  | Expecting (place, _)
  | Not_expecting (place, _)
  | Applicative_path place
  | Variable_in_scope (place, _)
  | Other place
  | Ill_formed_ast (place, _)
  | Invalid_package_type (place, _)
  | Removed_string_set place -> place

let ill_formed_ast place reason = raise (Error (Ill_formed_ast (place, reason)))

let package_rule = function
  | Parameterized_types -> "a type that it constrains can have no parameters"
  | Constrained_types -> "a type that it constrains can have no constraint"
  | Private_types -> "a type that it constrains cannot be private"
  | Not_with_type -> "it can only constrain types, with ="
  | Neither_identifier_nor_with_type -> "it must be a name, perhaps with constraints on types"

let report error =
  let say format = Location.errorf ~loc:(location_of_error error) format in
  match error with
  | Unclosed (opened, opening, loc, closing) ->
      let sub = [ Location.msg ~loc:opened "perhaps this '%s' is never closed" opening ] in
      Location.errorf ~loc ~sub "Syntax error: expected '%s'" closing
  | Expecting (_, what) -> say "Syntax error: expected %s" what
  | Not_expecting (_, what) -> say "Syntax error: %s cannot stand here" what
  | Applicative_path _ -> say "Syntax error: this path applies a functor, and applicative functors are off"
  | Variable_in_scope (_, name) -> say "The variable '%s cannot be used here, where %s is a local type" name name
  | Other _ -> say "Syntax error"
  | Ill_formed_ast (_, reason) -> say "This syntax tree is ill-formed: %s" reason
  | Invalid_package_type (_, rule) -> say "Syntax error in the type of a packed module: %s" (package_rule rule)
  | Removed_string_set _ -> say "Syntax error: a string cannot be changed. Use Bytes.set on bytes."

let () = Location.register_error_of_exn (function Error error -> Some (report error) | _ -> None)
