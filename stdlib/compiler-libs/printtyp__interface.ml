(* The text of an interface as the items that a compiled one would have. *)

open Asttypes
open Parsetree

(* The attributes that are a part of a type or a primitive. The others are comments, alerts and settings. *)
let is_kept attribute =
  List.exists (Builtin_attributes.attr_equals_builtin attribute)
    [ "noalloc"; "unboxed"; "untagged"; "boxed"; "immediate"; "immediate64" ]

let bare =
  let default = Ast_mapper__default.default_mapper in
  let declares item = match item.psig_desc with Psig_attribute _ -> false | _ -> true in
  {
    default with
    attributes = (fun _ -> List.filter is_kept);
    signature = (fun self items -> default.signature self (List.filter declares items));
  }

let read ~name text =
  let buffer = Lexing.from_string text in
  Location.init buffer (String.uncapitalize_ascii name ^ ".mli");
  bare.signature bare (Warnings.without_warnings (fun () -> Parse.interface buffer))

(* The items as [include owner] has them: each new type is said to equal the original, and each module to be it. *)
let strengthened owner =
  let original name = Location.mknoloc (Longident.Ldot (owner, name)) in
  let named index (variable, variance) =
    match variable.ptyp_desc with
    | Ptyp_any -> (Ast_helper.Typ.var (Printf.sprintf "t%d" index), variance)
    | _ -> (variable, variance)
  in
  let declaration it =
    if it.ptype_manifest <> None then it
    else
      let ptype_params = List.mapi named it.ptype_params in
      let manifest = Ast_helper.Typ.constr (original it.ptype_name.txt) (List.map fst ptype_params) in
      { it with ptype_params; ptype_manifest = Some manifest }
  in
  List.map (fun item ->
      match item.psig_desc with
      | Psig_type (flag, types) -> { item with psig_desc = Psig_type (flag, List.map declaration types) }
      | Psig_module ({ pmd_name = { txt = Some name; _ }; _ } as it) ->
          { item with psig_desc = Psig_module { it with pmd_type = Ast_helper.Mty.alias (original name) } }
      | _ -> item)
