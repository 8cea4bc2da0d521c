(* Prints type expressions, and the declarations of types, exceptions and values. *)

open Asttypes
open Parsetree
open Pprintast__words

(* How tightly a form binds, the loosest first. A printer takes the loosest that its place allows. *)
type level = Scheme | Arrow | Product | Applied

let level typ =
  match typ.ptyp_desc with
  | Ptyp_poly (_ :: _, _) | Ptyp_alias _ -> Scheme
  | Ptyp_arrow _ -> Arrow
  | Ptyp_tuple _ -> Product
  | _ -> Applied

let label out = function
  | Nolabel -> ()
  | Labelled name -> print out "%s:" (escaped name)
  | Optional name -> print out "?%s:" (escaped name)

let quantifier out variables = if variables <> [] then print out "%a.@ " (separated "@ " type_variable) variables

let rec at least out typ =
  match typ with
  | { ptyp_attributes = _ :: _; _ } ->
      annotated (at Applied) out ({ typ with ptyp_attributes = [] }, typ.ptyp_attributes)
  | { ptyp_desc = Ptyp_poly ([], body); _ } -> at least out body
  | _ -> parenthesised_if (level typ < least) form out typ

and form out typ =
  match typ.ptyp_desc with
  | Ptyp_any -> word out "_"
  | Ptyp_var variable -> word out (variable_spelling variable)
  | Ptyp_arrow _ -> print out "@[%a@]" arrows typ
  | Ptyp_tuple parts -> print out "@[%a@]" (separated " *@ " (at Applied)) parts
  | Ptyp_constr (constructor, given) -> print out "%a%a" arguments given path constructor
  | Ptyp_class (constructor, given) -> print out "%a#%a" arguments given path constructor
  | Ptyp_alias (typ, variable) -> print out "@[%a@ as %a@]" (at Arrow) typ type_variable variable
  | Ptyp_poly (variables, body) -> print out "@[<2>%a%a@]" quantifier variables (at Arrow) body
  | Ptyp_open (opened, typ) -> print out "%a.(%a)" path opened (at Arrow) typ
  | Ptyp_extension node -> extension out node
  | Ptyp_object ([], closed) -> word out (if closed = Open then "< .. >" else "< >")
  | Ptyp_object (fields, closed) ->
      print out "@[<hv 2>< %a%s >@]" (separated ";@ " object_field) fields (if closed = Open then "; .." else "")
  | Ptyp_variant (rows, closed, present) ->
      let opening =
        match (closed, present, rows) with
        | Open, _, _ -> "[>"
        | Closed, Some _, _ -> "[<"
        | Closed, None, [ { prf_desc = Rinherit _; _ } ] -> "[ |"
        | Closed, None, _ -> "["
      in
      let lower_bound out tags = if tags <> [] then print out "@ > %a" (separated " " tag) tags in
      print out "@[<hv>%s %a%a ]@]" opening (separated "@ | " row) rows (optional "%a" lower_bound) present
  | Ptyp_package (signature, equations) ->
      let equation out (name, typ) = print out "type %a =@ %a" path name (at Arrow) typ in
      let constraints out = if equations <> [] then print out "@ with %a" (separated "@ and " equation) equations in
      print out "@[<2>(module %a%t)@]" path signature constraints

and arrows out = function
  | { ptyp_desc = Ptyp_arrow (name, argument, result); ptyp_attributes = []; _ } ->
      print out "%a%a ->@ %a" label name (at Product) argument arrows result
  | result -> at Arrow out result

and arguments out = function
  | [] -> ()
  | [ only ] -> print out "%a " (at Applied) only
  | several -> print out "@[<1>(%a)@] " (separated ",@ " (at Arrow)) several

and object_field out { pof_desc; pof_attributes; _ } =
  match pof_desc with
  | Otag (field, typ) -> print out "@[<2>%a :@ %a%a@]" name field scheme typ attributes pof_attributes
  | Oinherit typ -> at Applied out typ

and row out { prf_desc; prf_attributes; _ } =
  match prf_desc with
  | Rinherit typ -> at Arrow out typ
  | Rtag (label, may_be_bare, types) ->
      let carried out =
        if types <> [] then print out " of@ %s%a" (if may_be_bare then "& " else "") (separated "@ & " (at Arrow)) types
      in
      print out "@[<2>%a%t%a@]" tag label.txt carried attributes prf_attributes

and scheme out = at Scheme out

let typ = at Arrow

(* Declarations *)

let parameter out (variable, (variance, injectivity)) =
  let sign = match variance with Covariant -> "+" | Contravariant -> "-" | NoVariance -> "" in
  print out "%s%s%a" sign (if injectivity = Injective then "!" else "") typ variable

let parameters out = function
  | [] -> ()
  | [ only ] -> print out "%a " parameter only
  | several -> print out "(%a) " (separated ", " parameter) several

let fields out declared =
  let field out { pld_name; pld_mutable; pld_type; pld_attributes; _ } =
    print out "@[<2>%s%a :@ %a%a@]" (mutable_word pld_mutable) name pld_name scheme pld_type attributes pld_attributes
  in
  print out "@[<hv 2>{ %a }@]" (separated ";@ " field) declared

let constructor out (its_name, variables, carried, result, its_attributes) =
  let parts out = function
    | Pcstr_tuple parts -> separated " *@ " (at Applied) out parts
    | Pcstr_record declared -> fields out declared
  in
  let shape out =
    match (carried, result) with
    | Pcstr_tuple [], None -> ()
    | _, None -> print out " of@ %a" parts carried
    | Pcstr_tuple [], Some result -> print out " :@ %a%a" quantifier variables (at Applied) result
    | _, Some result -> print out " :@ %a%a ->@ %a" quantifier variables parts carried (at Applied) result
  in
  print out "@[<2>%a%t%a@]" constructor_name its_name shape attributes its_attributes

(* The first has its bar only at the start of a line. *)
let alternatives item out items =
  Format.pp_print_custom_break out ~fits:("", 1, "") ~breaks:("", 0, "| ");
  separated "@ | " item out items

(* [sign] is [=] or [:=]. [its_name] prints the name, which is a path in a constraint on a signature. *)
let definition ~sign its_name keyword out declaration =
  let privacy out = if declaration.ptype_private = Private then word out " private" in
  let manifest out = Option.iter (print out " %s %a" sign typ) declaration.ptype_manifest in
  let body out =
    let kind shown =
      print out "%t %s%t%t" manifest (if declaration.ptype_manifest = None then sign else "=") privacy shown
    in
    let parts it = (it.pcd_name, it.pcd_vars, it.pcd_args, it.pcd_res, it.pcd_attributes) in
    match declaration.ptype_kind with
    | Ptype_abstract -> Option.iter (print out " %s%t@ %a" sign privacy typ) declaration.ptype_manifest
    | Ptype_open -> kind (Format.dprintf " ..")
    | Ptype_record declared -> kind (Format.dprintf "@ %a" fields declared)
    | Ptype_variant [] -> kind (Format.dprintf " |")
    | Ptype_variant constructors -> kind (fun out -> alternatives constructor out (List.map parts constructors))
  in
  let equation out (left, right, _) = print out "constraint %a = %a" typ left typ right in
  print out "@[<hv 2>%s %a%t%t%a%a@]" keyword parameters declaration.ptype_params its_name body (each "@ %a" equation)
    declaration.ptype_cstrs item_attributes declaration.ptype_attributes

let declarations ~sign flag =
  let one keyword out it = definition ~sign (fun out -> name out it.ptype_name) keyword out it in
  group (if flag = Nonrecursive then "type nonrec" else "type") one

let extension_constructor out { pext_name; pext_kind; pext_attributes; _ } =
  match pext_kind with
  | Pext_decl (variables, carried, result) -> constructor out (pext_name, variables, carried, result, pext_attributes)
  | Pext_rebind original ->
      print out "@[<2>%a =@ %a%a@]" constructor_name pext_name constructor_path original attributes pext_attributes

let type_extension out it =
  print out "@[<hv 2>type %a%a +=%s%a%a@]" parameters it.ptyext_params path it.ptyext_path
    (if it.ptyext_private = Private then " private" else "")
    (alternatives extension_constructor) it.ptyext_constructors item_attributes it.ptyext_attributes

let type_exception out it =
  print out "@[<2>exception %a%a@]" extension_constructor it.ptyexn_constructor item_attributes it.ptyexn_attributes

let value_description out { pval_name; pval_type; pval_prim; pval_attributes; _ } =
  let primitives out = if pval_prim <> [] then print out "@ =%a" (each " %a" (fun out -> print out "%S")) pval_prim in
  print out "@[<2>%s %a :@ %a%t%a@]"
    (if pval_prim = [] then "val" else "external")
    value_name pval_name scheme pval_type primitives item_attributes pval_attributes
