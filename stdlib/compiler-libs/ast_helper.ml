(* The generated functions, with those added or replaced that do not follow from a constructor's arguments. *)

open Asttypes
open Parsetree
open Docstrings
module Nodes = Ast_helper__nodes

type 'a with_loc = 'a Location.loc
type loc = Location.t
type lid = Longident.t with_loc
type str = string with_loc
type str_opt = string option with_loc
type attrs = attribute list

let default_loc = Nodes.default_loc
let with_default_loc place work = Misc.protect_refs [ R (default_loc, place) ] work

let documented ?(docs = empty_docs) ?(info = empty_info) ?(text = empty_text) attrs =
  Option.value attrs ~default:[] |> add_info_attrs info |> add_docs_attrs docs |> add_text_attrs text

let items_of_text (item : ?loc:loc -> attribute -> 'item) text =
  List.map (fun comment -> item ~loc:comment.attr_loc comment) (add_text_attrs text [])

module Const = struct
  let mk ?(loc = !default_loc) pconst_desc = { pconst_desc; pconst_loc = loc }
  let char ?loc letter = mk ?loc (Pconst_char letter)
  let string ?quotation_delimiter ?(loc = !default_loc) text = mk ~loc (Pconst_string (text, loc, quotation_delimiter))
  let integer ?loc ?suffix digits = mk ?loc (Pconst_integer (digits, suffix))
  let int ?loc ?suffix number = integer ?loc ?suffix (Int.to_string number)
  let int32 ?loc ?(suffix = 'l') number = integer ?loc ~suffix (Int32.to_string number)
  let int64 ?loc ?(suffix = 'L') number = integer ?loc ~suffix (Int64.to_string number)
  let nativeint ?loc ?(suffix = 'n') number = integer ?loc ~suffix (Nativeint.to_string number)
  let float ?loc ?suffix digits = mk ?loc (Pconst_float (digits, suffix))
end

module Attr = struct
  let mk ?(loc = !default_loc) attr_name attr_payload = { attr_name; attr_payload; attr_loc = loc }
end

module Typ = struct
  include Nodes.Typ

  let package ?loc ?attrs name equations = package ?loc ?attrs (name, equations)
  let force_poly typ = match typ.ptyp_desc with Ptyp_poly _ -> typ | _ -> poly ~loc:typ.ptyp_loc [] typ

  let varify_constructors names =
    let is_listed name = List.exists (fun listed -> listed.txt = name) names in
    let refuse place name = if is_listed name then raise (Syntaxerr.Error (Variable_in_scope (place, name))) in
    let default = Ast_mapper__default.default_mapper in
    let typ self typ =
      (match typ.ptyp_desc with
      | Ptyp_var name -> refuse typ.ptyp_loc name
      | Ptyp_alias (_, name) -> refuse name.loc name.txt
      | Ptyp_poly (bound, _) -> List.iter (fun name -> refuse typ.ptyp_loc name.txt) bound
      | _ -> ());
      match typ.ptyp_desc with
      | Ptyp_constr ({ txt = Lident name; _ }, []) when is_listed name -> { typ with ptyp_desc = Ptyp_var name }
      | _ -> { (default.typ self typ) with ptyp_loc_stack = typ.ptyp_loc_stack }
    in
    typ { default with typ; payload = (fun _ payload -> payload) }
end

module Pat = Nodes.Pat
module Mty = Nodes.Mty
module Mod = Nodes.Mod
module Cty = Nodes.Cty
module Cl = Nodes.Cl

module Exp = struct
  include Nodes.Exp

  let case pc_lhs ?guard pc_rhs = { pc_lhs; pc_guard = guard; pc_rhs }
  let binding_op pbop_op pbop_pat pbop_exp pbop_loc = { pbop_op; pbop_pat; pbop_exp; pbop_loc }
  let letop ?loc ?attrs let_ ands body = letop ?loc ?attrs { let_; ands; body }
end

module Sig = struct
  include Nodes.Sig

  let extension ?loc ?(attrs = []) node = extension ?loc node attrs
  let text = items_of_text attribute
end

module Str = struct
  include Nodes.Str

  let eval ?loc ?(attrs = []) expression = eval ?loc expression attrs
  let extension ?loc ?(attrs = []) node = extension ?loc node attrs
  let text = items_of_text attribute
end

module Ctf = struct
  include Nodes.Ctf

  let mk ?loc ?attrs ?docs desc = mk ?loc ~attrs:(documented ?docs attrs) desc
  let attribute ?loc node = attribute ?loc node
  let text = items_of_text attribute
end

module Cf = struct
  include Nodes.Cf

  let mk ?loc ?attrs ?docs desc = mk ?loc ~attrs:(documented ?docs attrs) desc
  let attribute ?loc node = attribute ?loc node
  let text = items_of_text attribute
  let virtual_ typ = Cfk_virtual typ
  let concrete flag body = Cfk_concrete (flag, body)
end

module Rf = struct
  include Nodes.Rf

  let inherit_ ?loc typ = inherit_ ?loc typ
end

module Of = struct
  include Nodes.Of

  let inherit_ ?loc typ = inherit_ ?loc typ
end

module Val = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?(prim = []) pval_name pval_type =
    { pval_name; pval_type; pval_prim = prim; pval_attributes = documented ?docs attrs; pval_loc = loc }
end

module Type = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?text ?(params = []) ?(cstrs = []) ?(kind = Ptype_abstract) ?(priv = Public)
      ?manifest ptype_name =
    {
      ptype_name;
      ptype_params = params;
      ptype_cstrs = cstrs;
      ptype_kind = kind;
      ptype_private = priv;
      ptype_manifest = manifest;
      ptype_attributes = documented ?docs ?text attrs;
      ptype_loc = loc;
    }

  let constructor ?(loc = !default_loc) ?attrs ?info ?(vars = []) ?(args = Pcstr_tuple []) ?res pcd_name =
    let pcd_attributes = documented ?info attrs in
    { pcd_name; pcd_vars = vars; pcd_args = args; pcd_res = res; pcd_loc = loc; pcd_attributes }

  let field ?(loc = !default_loc) ?attrs ?info ?(mut = Immutable) pld_name pld_type =
    { pld_name; pld_mutable = mut; pld_type; pld_loc = loc; pld_attributes = documented ?info attrs }
end

module Te = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?(params = []) ?(priv = Public) ptyext_path ptyext_constructors =
    {
      ptyext_path;
      ptyext_params = params;
      ptyext_constructors;
      ptyext_private = priv;
      ptyext_loc = loc;
      ptyext_attributes = documented ?docs attrs;
    }

  let mk_exception ?(loc = !default_loc) ?attrs ?docs ptyexn_constructor =
    { ptyexn_constructor; ptyexn_loc = loc; ptyexn_attributes = documented ?docs attrs }

  let constructor ?(loc = !default_loc) ?attrs ?docs ?info pext_name pext_kind =
    { pext_name; pext_kind; pext_loc = loc; pext_attributes = documented ?docs ?info attrs }

  let decl ?loc ?attrs ?docs ?info ?(vars = []) ?(args = Pcstr_tuple []) ?res name =
    constructor ?loc ?attrs ?docs ?info name (Pext_decl (vars, args, res))

  let rebind ?loc ?attrs ?docs ?info name original = constructor ?loc ?attrs ?docs ?info name (Pext_rebind original)
end

module Md = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?text pmd_name pmd_type =
    { pmd_name; pmd_type; pmd_attributes = documented ?docs ?text attrs; pmd_loc = loc }
end

module Ms = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?text pms_name pms_manifest =
    { pms_name; pms_manifest; pms_attributes = documented ?docs ?text attrs; pms_loc = loc }
end

module Mtd = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?text ?typ pmtd_name =
    { pmtd_name; pmtd_type = typ; pmtd_attributes = documented ?docs ?text attrs; pmtd_loc = loc }
end

module Mb = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?text pmb_name pmb_expr =
    { pmb_name; pmb_expr; pmb_attributes = documented ?docs ?text attrs; pmb_loc = loc }
end

module Opn = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?(override = Fresh) popen_expr =
    { popen_expr; popen_override = override; popen_loc = loc; popen_attributes = documented ?docs attrs }
end

module Incl = struct
  let mk ?(loc = !default_loc) ?attrs ?docs pincl_mod =
    { pincl_mod; pincl_loc = loc; pincl_attributes = documented ?docs attrs }
end

module Vb = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?text ?value_constraint:pvb_constraint pvb_pat pvb_expr =
    { pvb_pat; pvb_expr; pvb_constraint; pvb_attributes = documented ?docs ?text attrs; pvb_loc = loc }
end

module Ci = struct
  let mk ?(loc = !default_loc) ?attrs ?docs ?text ?(virt = Concrete) ?(params = []) pci_name pci_expr =
    let pci_attributes = documented ?docs ?text attrs in
    { pci_virt = virt; pci_params = params; pci_name; pci_expr; pci_loc = loc; pci_attributes }
end

module Csig = struct
  let mk pcsig_self pcsig_fields = { pcsig_self; pcsig_fields }
end

module Cstr = struct
  let mk pcstr_self pcstr_fields = { pcstr_self; pcstr_fields }
end
