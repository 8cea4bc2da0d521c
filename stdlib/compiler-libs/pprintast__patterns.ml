(* Prints patterns. *)

open Asttypes
open Parsetree
open Pprintast__words

(* How tightly a form binds, the loosest first. A tuple always has its parentheses. *)
type level = Alias | Either | Cons | Applied | Simple

let as_cons = function
  | Ppat_construct ({ txt = Lident "::"; _ }, Some ([], pair)) -> (
      match (pair.ppat_desc, pair.ppat_attributes) with
      | Ppat_tuple [ first; rest ], [] -> Some (first, rest)
      | _ -> None)
  | _ -> None

let rec as_list before desc =
  match (desc, as_cons desc) with
  | Ppat_construct ({ txt = Lident "[]"; _ }, None), _ -> Some (List.rev before)
  | _, Some (first, { ppat_desc; ppat_attributes = []; _ }) -> as_list (first :: before) ppat_desc
  | _ -> None

let level desc =
  match desc with
  | Ppat_alias _ | Ppat_effect _ -> Alias
  | Ppat_or _ -> Either
  | Ppat_construct _ when as_list [] desc <> None -> Simple
  | Ppat_construct _ when as_cons desc <> None -> Cons
  | Ppat_construct (_, Some _) | Ppat_variant (_, Some _) | Ppat_lazy _ | Ppat_exception _ | Ppat_interval _ -> Applied
  | Ppat_constant literal when is_signed literal -> Applied
  | _ -> Simple

let as_variable = function { ppat_desc = Ppat_var { txt; _ }; ppat_attributes = []; _ } -> Some txt | _ -> None

let rec at least out pattern =
  match pattern.ppat_attributes with
  | [] -> parenthesised_if (level pattern.ppat_desc < least) form out pattern.ppat_desc
  | some -> annotated (at Simple) out ({ pattern with ppat_attributes = [] }, some)

and form out desc =
  match desc with
  | Ppat_any -> word out "_"
  | Ppat_var variable -> value_name out variable
  | Ppat_alias (pattern, variable) -> print out "@[%a@ as %a@]" (at Either) pattern value_name variable
  | Ppat_constant literal -> constant out literal
  | Ppat_interval (low, high) -> print out "%a .. %a" constant low constant high
  | Ppat_tuple parts -> print out "@[<1>(%a)@]" (separated ",@ " (at Cons)) parts
  | Ppat_construct (constructor, None) -> constructor_path out constructor
  | Ppat_construct (constructor, Some (types, carried)) -> (
      let bound out = if types <> [] then print out " (type %a)" (separated " " name) types in
      match (as_list [] desc, as_cons desc) with
      | Some elements, _ -> print out "@[<2>[ %a ]@]" (separated ";@ " (at Either)) elements
      | None, Some (first, rest) -> print out "%a ::@ %a" (at Applied) first (at Cons) rest
      | None, None -> print out "@[<2>%a%t@ %a@]" constructor_path constructor bound (at Simple) carried)
  | Ppat_variant (label, carried) -> print out "@[<2>%a%a@]" tag label (optional "@ %a" (at Simple)) carried
  | Ppat_record (fields, closed) ->
      print out "@[<2>{ %a%s }@]" (separated ";@ " field) fields (if closed = Open then "; _" else "")
  | Ppat_array [] -> word out "[||]"
  | Ppat_array elements -> print out "@[<3>[| %a |]@]" (separated ";@ " (at Either)) elements
  | Ppat_or (left, right) -> print out "%a@ | %a" (at Either) left (at Cons) right
  | Ppat_constraint (pattern, typ) -> print out "@[<1>(%a :@ %a)@]" (at Either) pattern Pprintast__types.typ typ
  | Ppat_type typ -> print out "#%a" path typ
  | Ppat_lazy pattern -> print out "lazy %a" (at Simple) pattern
  | Ppat_unpack variable -> print out "(module %a)" module_name variable
  | Ppat_exception pattern -> print out "exception %a" (at Simple) pattern
  | Ppat_effect (performed, continuation) -> print out "effect %a, %a" (at Simple) performed (at Simple) continuation
  | Ppat_extension node -> extension out node
  | Ppat_open (opened, pattern) -> print out "%a.@[<1>(%a)@]" path opened (at Alias) pattern

and field out (label, pattern) =
  match (label.txt, as_variable pattern) with
  | Lident own, Some variable when own = variable -> path out label
  | _ -> print out "@[<2>%a =@ %a@]" path label (at Either) pattern

let pattern out = print out "@[%a@]" (at Alias)
let simple = at Simple
