(* scripts/generate_tree.py wrote this file from parsetree.mli. Change those, and run the script. *)

open Parsetree

let default_loc = ref Location.none

module Typ = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc =
    { ptyp_desc = desc; ptyp_loc = loc; ptyp_loc_stack = []; ptyp_attributes = attrs }
  let attr node attribute = { node with ptyp_attributes = node.ptyp_attributes @ [ attribute ] }
  let any ?loc ?attrs () = mk ?loc ?attrs Ptyp_any
  let var ?loc ?attrs a = mk ?loc ?attrs (Ptyp_var a)
  let arrow ?loc ?attrs a b c = mk ?loc ?attrs (Ptyp_arrow (a, b, c))
  let tuple ?loc ?attrs a = mk ?loc ?attrs (Ptyp_tuple a)
  let constr ?loc ?attrs a b = mk ?loc ?attrs (Ptyp_constr (a, b))
  let object_ ?loc ?attrs a b = mk ?loc ?attrs (Ptyp_object (a, b))
  let class_ ?loc ?attrs a b = mk ?loc ?attrs (Ptyp_class (a, b))
  let alias ?loc ?attrs a b = mk ?loc ?attrs (Ptyp_alias (a, b))
  let variant ?loc ?attrs a b c = mk ?loc ?attrs (Ptyp_variant (a, b, c))
  let poly ?loc ?attrs a b = mk ?loc ?attrs (Ptyp_poly (a, b))
  let package ?loc ?attrs a = mk ?loc ?attrs (Ptyp_package a)
  let open_ ?loc ?attrs a b = mk ?loc ?attrs (Ptyp_open (a, b))
  let extension ?loc ?attrs a = mk ?loc ?attrs (Ptyp_extension a)
end

module Pat = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc =
    { ppat_desc = desc; ppat_loc = loc; ppat_loc_stack = []; ppat_attributes = attrs }
  let attr node attribute = { node with ppat_attributes = node.ppat_attributes @ [ attribute ] }
  let any ?loc ?attrs () = mk ?loc ?attrs Ppat_any
  let var ?loc ?attrs a = mk ?loc ?attrs (Ppat_var a)
  let alias ?loc ?attrs a b = mk ?loc ?attrs (Ppat_alias (a, b))
  let constant ?loc ?attrs a = mk ?loc ?attrs (Ppat_constant a)
  let interval ?loc ?attrs a b = mk ?loc ?attrs (Ppat_interval (a, b))
  let tuple ?loc ?attrs a = mk ?loc ?attrs (Ppat_tuple a)
  let construct ?loc ?attrs a b = mk ?loc ?attrs (Ppat_construct (a, b))
  let variant ?loc ?attrs a b = mk ?loc ?attrs (Ppat_variant (a, b))
  let record ?loc ?attrs a b = mk ?loc ?attrs (Ppat_record (a, b))
  let array ?loc ?attrs a = mk ?loc ?attrs (Ppat_array a)
  let or_ ?loc ?attrs a b = mk ?loc ?attrs (Ppat_or (a, b))
  let constraint_ ?loc ?attrs a b = mk ?loc ?attrs (Ppat_constraint (a, b))
  let type_ ?loc ?attrs a = mk ?loc ?attrs (Ppat_type a)
  let lazy_ ?loc ?attrs a = mk ?loc ?attrs (Ppat_lazy a)
  let unpack ?loc ?attrs a = mk ?loc ?attrs (Ppat_unpack a)
  let exception_ ?loc ?attrs a = mk ?loc ?attrs (Ppat_exception a)
  let effect_ ?loc ?attrs a b = mk ?loc ?attrs (Ppat_effect (a, b))
  let extension ?loc ?attrs a = mk ?loc ?attrs (Ppat_extension a)
  let open_ ?loc ?attrs a b = mk ?loc ?attrs (Ppat_open (a, b))
end

module Exp = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc =
    { pexp_desc = desc; pexp_loc = loc; pexp_loc_stack = []; pexp_attributes = attrs }
  let attr node attribute = { node with pexp_attributes = node.pexp_attributes @ [ attribute ] }
  let ident ?loc ?attrs a = mk ?loc ?attrs (Pexp_ident a)
  let constant ?loc ?attrs a = mk ?loc ?attrs (Pexp_constant a)
  let let_ ?loc ?attrs a b c = mk ?loc ?attrs (Pexp_let (a, b, c))
  let function_ ?loc ?attrs a b c = mk ?loc ?attrs (Pexp_function (a, b, c))
  let apply ?loc ?attrs a b = mk ?loc ?attrs (Pexp_apply (a, b))
  let match_ ?loc ?attrs a b = mk ?loc ?attrs (Pexp_match (a, b))
  let try_ ?loc ?attrs a b = mk ?loc ?attrs (Pexp_try (a, b))
  let tuple ?loc ?attrs a = mk ?loc ?attrs (Pexp_tuple a)
  let construct ?loc ?attrs a b = mk ?loc ?attrs (Pexp_construct (a, b))
  let variant ?loc ?attrs a b = mk ?loc ?attrs (Pexp_variant (a, b))
  let record ?loc ?attrs a b = mk ?loc ?attrs (Pexp_record (a, b))
  let field ?loc ?attrs a b = mk ?loc ?attrs (Pexp_field (a, b))
  let setfield ?loc ?attrs a b c = mk ?loc ?attrs (Pexp_setfield (a, b, c))
  let array ?loc ?attrs a = mk ?loc ?attrs (Pexp_array a)
  let ifthenelse ?loc ?attrs a b c = mk ?loc ?attrs (Pexp_ifthenelse (a, b, c))
  let sequence ?loc ?attrs a b = mk ?loc ?attrs (Pexp_sequence (a, b))
  let while_ ?loc ?attrs a b = mk ?loc ?attrs (Pexp_while (a, b))
  let for_ ?loc ?attrs a b c d e = mk ?loc ?attrs (Pexp_for (a, b, c, d, e))
  let constraint_ ?loc ?attrs a b = mk ?loc ?attrs (Pexp_constraint (a, b))
  let coerce ?loc ?attrs a b c = mk ?loc ?attrs (Pexp_coerce (a, b, c))
  let send ?loc ?attrs a b = mk ?loc ?attrs (Pexp_send (a, b))
  let new_ ?loc ?attrs a = mk ?loc ?attrs (Pexp_new a)
  let setinstvar ?loc ?attrs a b = mk ?loc ?attrs (Pexp_setinstvar (a, b))
  let override ?loc ?attrs a = mk ?loc ?attrs (Pexp_override a)
  let letmodule ?loc ?attrs a b c = mk ?loc ?attrs (Pexp_letmodule (a, b, c))
  let letexception ?loc ?attrs a b = mk ?loc ?attrs (Pexp_letexception (a, b))
  let assert_ ?loc ?attrs a = mk ?loc ?attrs (Pexp_assert a)
  let lazy_ ?loc ?attrs a = mk ?loc ?attrs (Pexp_lazy a)
  let poly ?loc ?attrs a b = mk ?loc ?attrs (Pexp_poly (a, b))
  let object_ ?loc ?attrs a = mk ?loc ?attrs (Pexp_object a)
  let newtype ?loc ?attrs a b = mk ?loc ?attrs (Pexp_newtype (a, b))
  let pack ?loc ?attrs a = mk ?loc ?attrs (Pexp_pack a)
  let open_ ?loc ?attrs a b = mk ?loc ?attrs (Pexp_open (a, b))
  let letop ?loc ?attrs a = mk ?loc ?attrs (Pexp_letop a)
  let extension ?loc ?attrs a = mk ?loc ?attrs (Pexp_extension a)
  let unreachable ?loc ?attrs () = mk ?loc ?attrs Pexp_unreachable
end

module Mty = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc = { pmty_desc = desc; pmty_loc = loc; pmty_attributes = attrs }
  let attr node attribute = { node with pmty_attributes = node.pmty_attributes @ [ attribute ] }
  let ident ?loc ?attrs a = mk ?loc ?attrs (Pmty_ident a)
  let signature ?loc ?attrs a = mk ?loc ?attrs (Pmty_signature a)
  let functor_ ?loc ?attrs a b = mk ?loc ?attrs (Pmty_functor (a, b))
  let with_ ?loc ?attrs a b = mk ?loc ?attrs (Pmty_with (a, b))
  let typeof_ ?loc ?attrs a = mk ?loc ?attrs (Pmty_typeof a)
  let extension ?loc ?attrs a = mk ?loc ?attrs (Pmty_extension a)
  let alias ?loc ?attrs a = mk ?loc ?attrs (Pmty_alias a)
end

module Mod = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc = { pmod_desc = desc; pmod_loc = loc; pmod_attributes = attrs }
  let attr node attribute = { node with pmod_attributes = node.pmod_attributes @ [ attribute ] }
  let ident ?loc ?attrs a = mk ?loc ?attrs (Pmod_ident a)
  let structure ?loc ?attrs a = mk ?loc ?attrs (Pmod_structure a)
  let functor_ ?loc ?attrs a b = mk ?loc ?attrs (Pmod_functor (a, b))
  let apply ?loc ?attrs a b = mk ?loc ?attrs (Pmod_apply (a, b))
  let apply_unit ?loc ?attrs a = mk ?loc ?attrs (Pmod_apply_unit a)
  let constraint_ ?loc ?attrs a b = mk ?loc ?attrs (Pmod_constraint (a, b))
  let unpack ?loc ?attrs a = mk ?loc ?attrs (Pmod_unpack a)
  let extension ?loc ?attrs a = mk ?loc ?attrs (Pmod_extension a)
end

module Sig = struct
  let mk ?(loc = !default_loc) desc = { psig_desc = desc; psig_loc = loc }
  let value ?loc a = mk ?loc (Psig_value a)
  let type_ ?loc a b = mk ?loc (Psig_type (a, b))
  let type_subst ?loc a = mk ?loc (Psig_typesubst a)
  let type_extension ?loc a = mk ?loc (Psig_typext a)
  let exception_ ?loc a = mk ?loc (Psig_exception a)
  let module_ ?loc a = mk ?loc (Psig_module a)
  let mod_subst ?loc a = mk ?loc (Psig_modsubst a)
  let rec_module ?loc a = mk ?loc (Psig_recmodule a)
  let modtype ?loc a = mk ?loc (Psig_modtype a)
  let modtype_subst ?loc a = mk ?loc (Psig_modtypesubst a)
  let open_ ?loc a = mk ?loc (Psig_open a)
  let include_ ?loc a = mk ?loc (Psig_include a)
  let class_ ?loc a = mk ?loc (Psig_class a)
  let class_type ?loc a = mk ?loc (Psig_class_type a)
  let attribute ?loc a = mk ?loc (Psig_attribute a)
  let extension ?loc a b = mk ?loc (Psig_extension (a, b))
end

module Str = struct
  let mk ?(loc = !default_loc) desc = { pstr_desc = desc; pstr_loc = loc }
  let eval ?loc a b = mk ?loc (Pstr_eval (a, b))
  let value ?loc a b = mk ?loc (Pstr_value (a, b))
  let primitive ?loc a = mk ?loc (Pstr_primitive a)
  let type_ ?loc a b = mk ?loc (Pstr_type (a, b))
  let type_extension ?loc a = mk ?loc (Pstr_typext a)
  let exception_ ?loc a = mk ?loc (Pstr_exception a)
  let module_ ?loc a = mk ?loc (Pstr_module a)
  let rec_module ?loc a = mk ?loc (Pstr_recmodule a)
  let modtype ?loc a = mk ?loc (Pstr_modtype a)
  let open_ ?loc a = mk ?loc (Pstr_open a)
  let class_ ?loc a = mk ?loc (Pstr_class a)
  let class_type ?loc a = mk ?loc (Pstr_class_type a)
  let include_ ?loc a = mk ?loc (Pstr_include a)
  let attribute ?loc a = mk ?loc (Pstr_attribute a)
  let extension ?loc a b = mk ?loc (Pstr_extension (a, b))
end

module Cty = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc = { pcty_desc = desc; pcty_loc = loc; pcty_attributes = attrs }
  let attr node attribute = { node with pcty_attributes = node.pcty_attributes @ [ attribute ] }
  let constr ?loc ?attrs a b = mk ?loc ?attrs (Pcty_constr (a, b))
  let signature ?loc ?attrs a = mk ?loc ?attrs (Pcty_signature a)
  let arrow ?loc ?attrs a b c = mk ?loc ?attrs (Pcty_arrow (a, b, c))
  let extension ?loc ?attrs a = mk ?loc ?attrs (Pcty_extension a)
  let open_ ?loc ?attrs a b = mk ?loc ?attrs (Pcty_open (a, b))
end

module Ctf = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc = { pctf_desc = desc; pctf_loc = loc; pctf_attributes = attrs }
  let attr node attribute = { node with pctf_attributes = node.pctf_attributes @ [ attribute ] }
  let inherit_ ?loc ?attrs a = mk ?loc ?attrs (Pctf_inherit a)
  let val_ ?loc ?attrs a b c d = mk ?loc ?attrs (Pctf_val (a, b, c, d))
  let method_ ?loc ?attrs a b c d = mk ?loc ?attrs (Pctf_method (a, b, c, d))
  let constraint_ ?loc ?attrs a b = mk ?loc ?attrs (Pctf_constraint (a, b))
  let attribute ?loc ?attrs a = mk ?loc ?attrs (Pctf_attribute a)
  let extension ?loc ?attrs a = mk ?loc ?attrs (Pctf_extension a)
end

module Cl = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc = { pcl_desc = desc; pcl_loc = loc; pcl_attributes = attrs }
  let attr node attribute = { node with pcl_attributes = node.pcl_attributes @ [ attribute ] }
  let constr ?loc ?attrs a b = mk ?loc ?attrs (Pcl_constr (a, b))
  let structure ?loc ?attrs a = mk ?loc ?attrs (Pcl_structure a)
  let fun_ ?loc ?attrs a b c d = mk ?loc ?attrs (Pcl_fun (a, b, c, d))
  let apply ?loc ?attrs a b = mk ?loc ?attrs (Pcl_apply (a, b))
  let let_ ?loc ?attrs a b c = mk ?loc ?attrs (Pcl_let (a, b, c))
  let constraint_ ?loc ?attrs a b = mk ?loc ?attrs (Pcl_constraint (a, b))
  let extension ?loc ?attrs a = mk ?loc ?attrs (Pcl_extension a)
  let open_ ?loc ?attrs a b = mk ?loc ?attrs (Pcl_open (a, b))
end

module Cf = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc = { pcf_desc = desc; pcf_loc = loc; pcf_attributes = attrs }
  let attr node attribute = { node with pcf_attributes = node.pcf_attributes @ [ attribute ] }
  let inherit_ ?loc ?attrs a b c = mk ?loc ?attrs (Pcf_inherit (a, b, c))
  let val_ ?loc ?attrs a b c = mk ?loc ?attrs (Pcf_val (a, b, c))
  let method_ ?loc ?attrs a b c = mk ?loc ?attrs (Pcf_method (a, b, c))
  let constraint_ ?loc ?attrs a b = mk ?loc ?attrs (Pcf_constraint (a, b))
  let initializer_ ?loc ?attrs a = mk ?loc ?attrs (Pcf_initializer a)
  let attribute ?loc ?attrs a = mk ?loc ?attrs (Pcf_attribute a)
  let extension ?loc ?attrs a = mk ?loc ?attrs (Pcf_extension a)
end

module Rf = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc = { prf_desc = desc; prf_loc = loc; prf_attributes = attrs }
  let attr node attribute = { node with prf_attributes = node.prf_attributes @ [ attribute ] }
  let tag ?loc ?attrs a b c = mk ?loc ?attrs (Rtag (a, b, c))
  let inherit_ ?loc ?attrs a = mk ?loc ?attrs (Rinherit a)
end

module Of = struct
  let mk ?(loc = !default_loc) ?(attrs = []) desc = { pof_desc = desc; pof_loc = loc; pof_attributes = attrs }
  let attr node attribute = { node with pof_attributes = node.pof_attributes @ [ attribute ] }
  let tag ?loc ?attrs a b = mk ?loc ?attrs (Otag (a, b))
  let inherit_ ?loc ?attrs a = mk ?loc ?attrs (Oinherit a)
end
