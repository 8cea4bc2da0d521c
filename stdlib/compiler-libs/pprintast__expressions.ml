(* Prints expressions, with the parentheses that their places need. *)

open Asttypes
open Parsetree
open Pprintast__words
module Pattern = Pprintast__patterns
module Type = Pprintast__types

let module_expr : module_expr printer ref = later ()
let class_structure : class_structure printer ref = later ()

(* How tightly a form binds, the loosest first, as in the manual's table. A tuple always has its parentheses. *)
type level =
  | Cases  (** A match, which would take the next case of a match around it. *)
  | Open_ended  (** A sequence, or a form whose last part reaches as far as it can. *)
  | Conditional
  | Assignment
  | Disjunction
  | Conjunction
  | Comparison
  | Concatenation
  | Cons
  | Sum
  | Product
  | Power
  | Negation
  | Applied
  | Hash
  | Postfix
  | Prefix
  | Simple

(* The level of an infix operator, and those of its left and right operands. *)
let infix operator =
  let first = if operator = "" then ' ' else operator.[0] in
  match (operator, first) with
  | ":=", _ -> Some (Assignment, Disjunction, Assignment)
  | ("or" | "||"), _ -> Some (Disjunction, Conjunction, Disjunction)
  | ("&" | "&&"), _ -> Some (Conjunction, Comparison, Conjunction)
  | "!=", _ | _, ('=' | '<' | '>' | '|' | '&' | '$') -> Some (Comparison, Comparison, Concatenation)
  | _, ('@' | '^') -> Some (Concatenation, Cons, Concatenation)
  | _, ('+' | '-') -> Some (Sum, Sum, Product)
  | ("lsl" | "lsr" | "asr"), _ -> Some (Power, Applied, Power)
  | _, '*' when String.starts_with ~prefix:"**" operator -> Some (Power, Applied, Power)
  | ("mod" | "land" | "lor" | "lxor"), _ | _, ('*' | '/' | '%') -> Some (Product, Product, Power)
  | _, '#' -> Some (Hash, Hash, Prefix)
  | _ -> None

(* The applications and constructions that have a notation of their own. *)
type notation =
  | Infix of string * (level * level * level) * expression * expression
  | Sign of string * expression
  | Prefixed of string * expression
  | Index of (string * string) * expression * expression * expression option
  | Elements of expression list
  | Plain

let as_cons = function
  | Pexp_construct ({ txt = Lident "::"; _ }, Some pair) -> (
      match (pair.pexp_desc, pair.pexp_attributes) with
      | Pexp_tuple [ first; rest ], [] -> Some (first, rest)
      | _ -> None)
  | _ -> None

let rec as_list before desc =
  match (desc, as_cons desc) with
  | Pexp_construct ({ txt = Lident "[]"; _ }, None), _ -> Some (List.rev before)
  | _, Some (first, { pexp_desc; pexp_attributes = []; _ }) -> as_list (first :: before) pexp_desc
  | _ -> None

let is_constant expression = match expression.pexp_desc with Pexp_constant _ -> true | _ -> false

let application (applied : Longident.t) operands =
  match (applied, operands) with
  | Lident operator, [ left; right ] ->
      Option.fold (infix operator) ~none:Plain ~some:(fun levels -> Infix (operator, levels, left, right))
  (* A sign would become a part of a literal. *)
  | Lident (("~-" | "~-." | "~+" | "~+.") as operator), [ operand ] when not (is_constant operand) ->
      Sign (String.sub operator 1 (String.length operator - 1), operand)
  | Lident operator, [ operand ] when operator <> "" && operator <> "!=" && String.contains "!~?" operator.[0] ->
      Prefixed (operator, operand)
  | Ldot (Lident "Array", "get"), [ array; index ] -> Index (("(", ")"), array, index, None)
  | Ldot (Lident "Array", "set"), [ array; index; value ] -> Index (("(", ")"), array, index, Some value)
  | Ldot (Lident "String", "get"), [ text; index ] -> Index (("[", "]"), text, index, None)
  | _ -> Plain

let notation desc =
  match (desc, as_cons desc) with
  | Pexp_apply ({ pexp_desc = Pexp_ident applied; pexp_attributes = []; _ }, arguments), _
    when List.for_all (fun (label, _) -> label = Nolabel) arguments ->
      application applied.txt (List.map snd arguments)
  | _, Some (first, rest) -> (
      match as_list [] desc with
      | Some elements -> Elements elements
      | None -> Infix ("::", (Cons, Sum, Cons), first, rest))
  | _ -> Plain

let level desc notation =
  match (notation, desc) with
  | Infix (_, (own, _, _), _, _), _ -> own
  | Sign _, _ -> Negation
  | Prefixed _, _ -> Prefix
  | Index (_, _, _, stored), _ -> if stored = None then Postfix else Assignment
  | Elements _, _ -> Simple
  | Plain, (Pexp_match _ | Pexp_try _ | Pexp_function (_, _, Pfunction_cases _)) -> Cases
  | Plain, (Pexp_sequence _ | Pexp_function _ | Pexp_newtype _ | Pexp_let _ | Pexp_letop _ | Pexp_open _) -> Open_ended
  | Plain, (Pexp_letmodule _ | Pexp_letexception _) -> Open_ended
  | Plain, Pexp_ifthenelse _ -> Conditional
  | Plain, (Pexp_setfield _ | Pexp_setinstvar _) -> Assignment
  | Plain, Pexp_constant literal when is_signed literal -> Negation
  | Plain, (Pexp_apply _ | Pexp_construct (_, Some _) | Pexp_variant (_, Some _) | Pexp_assert _ | Pexp_lazy _) ->
      Applied
  | Plain, (Pexp_while _ | Pexp_for _ | Pexp_object _) -> Applied
  | Plain, Pexp_new _ -> Hash
  | Plain, (Pexp_field _ | Pexp_send _) -> Postfix
  | Plain, _ -> Simple

let is_variable name = function
  | { pexp_desc = Pexp_ident { txt = Lident own; _ }; pexp_attributes = []; _ } -> own = name
  | _ -> false

let type_constraint out = function
  | Pconstraint typ -> print out "@ : %a" Type.typ typ
  | Pcoerce (from, typ) -> print out "%a@ :> %a" (optional "@ : %a" Type.typ) from Type.typ typ

let rec at least out expression =
  match expression.pexp_attributes with
  | _ :: _ as some -> annotated (at Applied) out ({ expression with pexp_attributes = [] }, some)
  | [] ->
      let desc = expression.pexp_desc in
      let notation = notation desc in
      if level desc notation < least then print out "@[<1>(%a)@]" (noted Cases notation) desc
      else noted least notation out desc

and any out = at Cases out

(* [last] is the level for the last part of an open-ended form, which is that of the form's own place. *)
and noted last notation out desc =
  match notation with
  | Infix (operator, (_, on_left, on_right), left, right) ->
      print out "@[%a@ %s %a@]" (at on_left) left operator (at on_right) right
  | Sign (sign, operand) -> print out "%s %a" sign (at Applied) operand
  | Prefixed (operator, operand) -> print out "%s%a" operator (head Simple) operand
  | Index ((opening, closing), indexed, index, stored) ->
      print out "@[<2>%a.%s%a%s%a@]" (head Postfix) indexed opening any index closing
        (optional " <-@ %a" (at Assignment)) stored
  | Elements elements -> print out "@[<2>[ %a ]@]" (separated ";@ " element) elements
  | Plain -> form last out desc

and element out = at Disjunction out

(* What is applied, or comes before a dot. A constructor or a number would take what follows for its own. *)
and head least out expression =
  match expression with
  | { pexp_desc = Pexp_construct (_, None) | Pexp_variant (_, None) | Pexp_constant _; pexp_attributes = []; _ } ->
      parenthesised_if true any out expression
  | _ -> at least out expression

and form last out desc =
  let scoped definition body = print out "@[<hv>%t in@ %a@]" definition (at last) body in
  match desc with
  | Pexp_ident variable -> value_path out variable
  | Pexp_constant literal -> constant out literal
  | Pexp_let (flag, defined, body) -> scoped (fun out -> bindings flag out defined) body
  | Pexp_letop { let_; ands; body } -> scoped (fun out -> separated "@ " operator_binding out (let_ :: ands)) body
  | Pexp_letmodule (name, defined, body) ->
      scoped (Format.dprintf "@[<2>let module %a =@ %a@]" module_name name !module_expr defined) body
  | Pexp_letexception (defined, body) ->
      scoped (Format.dprintf "let exception %a" Type.extension_constructor defined) body
  | Pexp_open ({ popen_expr; popen_override; _ }, body) ->
      scoped (Format.dprintf "let open%s%a" (override_word popen_override) !module_expr popen_expr) body
  | Pexp_function ([], None, body) -> function_body last out body
  | Pexp_function (parameters, result, body) -> abstraction last out parameters result body
  | Pexp_newtype (typ, body) ->
      print out "@[<2>fun (type %a) ->@ %a@]" name typ (function_body last) (Pfunction_body body)
  | Pexp_apply (applied, given) -> print out "@[<2>%a%a@]" (head Postfix) applied arguments given
  | Pexp_match (subject, handlers) -> print out "@[<hv>@[<2>match@ %a@ with@]%a@]" element subject cases handlers
  | Pexp_try (body, handlers) -> print out "@[<hv>@[<hv 2>try@ %a@;<1 -2>with@]%a@]" (at Open_ended) body cases handlers
  | Pexp_tuple parts -> print out "@[<1>(%a)@]" (separated ",@ " element) parts
  | Pexp_construct (constructor, carried) ->
      print out "@[<2>%a%a@]" constructor_path constructor (optional "@ %a" (at Postfix)) carried
  | Pexp_variant (label, carried) -> print out "@[<2>%a%a@]" tag label (optional "@ %a" (at Postfix)) carried
  | Pexp_record (fields, copied) ->
      print out "@[<hv 2>{ %a%a }@]" (optional "%a with@ " (at Postfix)) copied (separated ";@ " field) fields
  | Pexp_field (record, label) -> print out "%a.%a" (head Postfix) record path label
  | Pexp_setfield (record, label, value) ->
      print out "@[<2>%a.%a <-@ %a@]" (head Postfix) record path label (at Assignment) value
  | Pexp_array [] -> word out "[||]"
  | Pexp_array elements -> print out "@[<3>[| %a |]@]" (separated ";@ " element) elements
  | Pexp_ifthenelse (condition, yes, no) -> print out "@[<hv>%t@]" (conditional condition yes no)
  | Pexp_sequence (first, rest) -> print out "@[<hv>%t@]" (sequence last first rest)
  | Pexp_while (condition, body) -> print out "@[<hv 2>while %a do@ %a@;<1 -2>done@]" element condition any body
  | Pexp_for (index, first, final, direction, body) ->
      print out "@[<hv 2>for %a = %a %s %a do@ %a@;<1 -2>done@]" Pattern.simple index element first
        (if direction = Upto then "to" else "downto")
        element final any body
  | Pexp_constraint (value, typ) -> print out "@[<1>(%a%a)@]" element value type_constraint (Pconstraint typ)
  | Pexp_coerce (value, from, typ) -> print out "@[<1>(%a%a)@]" element value type_constraint (Pcoerce (from, typ))
  | Pexp_send (receiver, label) -> print out "%a#%a" (head Postfix) receiver name label
  | Pexp_new made -> print out "new %a" path made
  | Pexp_setinstvar (variable, value) -> print out "@[<2>%a <-@ %a@]" name variable (at Assignment) value
  | Pexp_override changes ->
      let change out (variable, value) = print out "@[<2>%a =@ %a@]" name variable element value in
      print out "@[<3>{< %a >}@]" (separated ";@ " change) changes
  | Pexp_assert condition -> print out "@[<2>assert@ %a@]" (at Postfix) condition
  | Pexp_lazy delayed -> print out "@[<2>lazy@ %a@]" (at Postfix) delayed
  | Pexp_poly (body, typ) -> print out "@[<1>(%a%a)@]" element body (optional "@ : %a" Type.scheme) typ
  | Pexp_object body -> !class_structure out body
  | Pexp_pack packed -> print out "@[<2>(module@ %a)@]" !module_expr packed
  | Pexp_extension node -> extension out node
  | Pexp_unreachable -> word out "."

and sequence last first rest out =
  print out "%a;@ " (at Conditional) first;
  match rest with
  | { pexp_desc = Pexp_sequence (next, rest); pexp_attributes = []; _ } -> sequence last next rest out
  | _ -> at last out rest

and conditional condition yes no out =
  print out "@[<2>if %a then@ %a@]" element condition (at Assignment) yes;
  match no with
  | Some { pexp_desc = Pexp_ifthenelse (condition, yes, no); pexp_attributes = []; _ } ->
      print out "@ else %t" (conditional condition yes no)
  | _ -> optional "@ @[<2>else@ %a@]" (at Assignment) out no

and field out (label, value) =
  match label.txt with
  | Lident own when is_variable own value -> path out label
  | _ -> print out "@[<2>%a =@ %a@]" path label element value

and arguments out =
  let labelled mark label value =
    if is_variable label value then print out "@ %c%s" mark (escaped label)
    else print out "@ %c%s:%a" mark (escaped label) (at Postfix) value
  in
  List.iter (function
    | Nolabel, value -> print out "@ %a" (at Postfix) value
    | Labelled label, value -> labelled '~' label value
    | Optional label, value -> labelled '?' label value)

and cases out =
  List.iter (fun { pc_lhs; pc_guard; pc_rhs } ->
      print out "@ @[<4>| %a%a ->@ %a@]" Pattern.pattern pc_lhs (optional "@ when %a" element) pc_guard
        (at Open_ended) pc_rhs)

(* Functions *)

and value_parameter out (label, default, pattern) =
  let is_punned name = Pattern.as_variable pattern = Some name in
  match (label, default) with
  | Nolabel, _ -> Pattern.simple out pattern
  | Labelled name, _ when is_punned name -> print out "~%s" (escaped name)
  | Labelled name, _ -> print out "~%s:%a" (escaped name) Pattern.simple pattern
  | Optional name, None when is_punned name -> print out "?%s" (escaped name)
  | Optional name, Some value when is_punned name -> print out "?@[<1>(%s =@ %a)@]" (escaped name) element value
  | Optional name, _ ->
      print out "?%s:@[<1>(%a%a)@]" (escaped name) Pattern.pattern pattern (optional " =@ %a" element) default

and parameter out { pparam_desc; _ } =
  match pparam_desc with
  | Pparam_val (label, default, pattern) -> value_parameter out (label, default, pattern)
  | Pparam_newtype typ -> print out "(type %a)" name typ

and function_body last out = function
  | Pfunction_cases (handlers, _, its_attributes) ->
      print out "@[<hv>function%a%a@]" attributes its_attributes cases handlers
  (* Without parentheses these cases would be the outer function's own. *)
  | Pfunction_body ({ pexp_desc = Pexp_function ([], _, _); _ } as body) -> at Simple out body
  | Pfunction_body body -> at last out body

(* After [fun], the result can have a simple type and no coercion. Any other constraint goes around the body. *)
and abstraction last out parameters result body =
  let opening out = if parameters <> [] then print out "@[<4>fun%a" (each "@ %a" parameter) parameters in
  match result with
  | None -> print out "@[<2>%t ->@]@ %a@]" opening (function_body last) body
  | Some (Pconstraint typ) when parameters <> [] ->
      print out "@[<2>%t@ : %a ->@]@ %a@]" opening (Type.at Applied) typ (function_body last) body
  | Some other ->
      if parameters <> [] then print out "%t ->@]@ " opening;
      print out "@[<1>(%a%a)@]" (function_body Cases) body type_constraint other

(* Bindings *)

(* What follows the name in a definition, with a function's parameters before the [=]. *)
and defined_as out = function
  | { pexp_desc = Pexp_function ((_ :: _ as parameters), result, body); pexp_attributes = []; _ } ->
      print out "%a%a =@ %a" (each "@ %a" parameter) parameters (optional "%a" type_constraint) result
        (function_body Cases) body
  | value -> print out " =@ %a" any value

and equation out (pattern, annotation, value) =
  let annotated pattern shown = print out "%a%t =@ %a" Pattern.simple pattern shown any value in
  (* The grammar has these annotations only after a bare name, so the name's attributes are lost. *)
  let named pattern = annotated { pattern with ppat_attributes = [] } in
  match (annotation, pattern.ppat_desc) with
  | Some (Pvc_constraint { locally_abstract_univars = []; typ }), _ ->
      (match typ.ptyp_desc with Ptyp_poly (_ :: _, _) -> named pattern | _ -> annotated pattern)
        (Format.dprintf "@ : %a" Type.scheme typ)
  | Some (Pvc_constraint { locally_abstract_univars; typ }), _ ->
      named pattern (Format.dprintf "@ : type %a.@ %a" (separated " " name) locally_abstract_univars Type.typ typ)
  | Some (Pvc_coercion { ground; coercion }), _ ->
      named pattern (fun out -> type_constraint out (Pcoerce (ground, coercion)))
  (* Rewriters that were written for older trees put a scheme in the pattern. *)
  | None, Ppat_constraint (variable, ({ ptyp_desc = Ptyp_poly _; _ } as typ)) ->
      named variable (Format.dprintf "@ : %a" Type.scheme typ)
  | None, _ when Pattern.as_variable pattern <> None -> print out "%a%a" Pattern.simple pattern defined_as value
  | None, _ -> annotated pattern ignore

and binding out { pvb_pat; pvb_constraint; pvb_expr; _ } = equation out (pvb_pat, pvb_constraint, pvb_expr)

and bindings flag out =
  let one keyword out it = print out "@[<2>%s %a%a@]" keyword binding it item_attributes it.pvb_attributes in
  group (if flag = Recursive then "let rec" else "let") one out

and operator_binding out { pbop_op; pbop_pat; pbop_exp; _ } =
  print out "@[<2>%s %a@]" pbop_op.txt equation (pbop_pat, None, pbop_exp)
