(** Functions that build the nodes of a tree. A node that is given no place gets {!default_loc}. *)

open Asttypes
open Parsetree

type 'a with_loc = 'a Location.loc
type loc = Location.t
type lid = Longident.t with_loc
type str = string with_loc
type str_opt = string option with_loc
type attrs = attribute list

val default_loc : loc ref
(** It is [Location.none] at the start. *)

val with_default_loc : loc -> (unit -> 'a) -> 'a
(** Sets {!default_loc} for as long as a function runs. *)

(** Literals. *)
module Const : sig
  val mk : ?loc:loc -> constant_desc -> constant
  (** A node of any form. *)

  val char : ?loc:loc -> char -> constant
  (** A character. *)

  val string : ?quotation_delimiter:string -> ?loc:Location.t -> string -> constant
  (** A string, which is quoted if it has a delimiter. *)

  val integer : ?loc:loc -> ?suffix:char -> string -> constant
  (** An integer with this spelling. *)

  val int : ?loc:loc -> ?suffix:char -> int -> constant
  (** An integer, in decimal. *)

  val int32 : ?loc:loc -> ?suffix:char -> int32 -> constant
  (** By default its suffix is [l]. *)

  val int64 : ?loc:loc -> ?suffix:char -> int64 -> constant
  (** By default its suffix is [L]. *)

  val nativeint : ?loc:loc -> ?suffix:char -> nativeint -> constant
  (** By default its suffix is [n]. *)

  val float : ?loc:loc -> ?suffix:char -> string -> constant
  (** A float with this spelling. *)
end

(** Attributes. *)
module Attr : sig
  val mk : ?loc:loc -> str -> payload -> attribute
  (** Makes one from its parts. *)
end

(** Type expressions. *)
module Typ : sig
  val mk : ?loc:loc -> ?attrs:attrs -> core_type_desc -> core_type
  (** A node of any form. *)

  val attr : core_type -> attribute -> core_type
  (** Adds an attribute after the others. *)

  val any : ?loc:loc -> ?attrs:attrs -> unit -> core_type
  (** [Ptyp_any] *)

  val var : ?loc:loc -> ?attrs:attrs -> string -> core_type
  (** [Ptyp_var] *)

  val arrow : ?loc:loc -> ?attrs:attrs -> arg_label -> core_type -> core_type -> core_type
  (** [Ptyp_arrow] *)

  val tuple : ?loc:loc -> ?attrs:attrs -> core_type list -> core_type
  (** [Ptyp_tuple] *)

  val constr : ?loc:loc -> ?attrs:attrs -> lid -> core_type list -> core_type
  (** [Ptyp_constr] *)

  val object_ : ?loc:loc -> ?attrs:attrs -> object_field list -> closed_flag -> core_type
  (** [Ptyp_object] *)

  val class_ : ?loc:loc -> ?attrs:attrs -> lid -> core_type list -> core_type
  (** [Ptyp_class] *)

  val alias : ?loc:loc -> ?attrs:attrs -> core_type -> string with_loc -> core_type
  (** [Ptyp_alias] *)

  val variant : ?loc:loc -> ?attrs:attrs -> row_field list -> closed_flag -> label list option -> core_type
  (** [Ptyp_variant] *)

  val poly : ?loc:loc -> ?attrs:attrs -> str list -> core_type -> core_type
  (** [Ptyp_poly] *)

  val package : ?loc:loc -> ?attrs:attrs -> lid -> (lid * core_type) list -> core_type
  (** [Ptyp_package] *)

  val open_ : ?loc:loc -> ?attrs:attrs -> lid -> core_type -> core_type
  (** [Ptyp_open] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> core_type
  (** [Ptyp_extension] *)

  val force_poly : core_type -> core_type
  (** Wraps a type in a [Ptyp_poly] with no variables, unless it is one. *)

  val varify_constructors : str list -> core_type -> core_type
  (** Turns the constructors of these names into variables. Raises [Syntaxerr.Error] if a variable has such a name. *)
end

(** Patterns. *)
module Pat : sig
  val mk : ?loc:loc -> ?attrs:attrs -> pattern_desc -> pattern
  (** A node of any form. *)

  val attr : pattern -> attribute -> pattern
  (** Adds an attribute after the others. *)

  val any : ?loc:loc -> ?attrs:attrs -> unit -> pattern
  (** [Ppat_any] *)

  val var : ?loc:loc -> ?attrs:attrs -> str -> pattern
  (** [Ppat_var] *)

  val alias : ?loc:loc -> ?attrs:attrs -> pattern -> str -> pattern
  (** [Ppat_alias] *)

  val constant : ?loc:loc -> ?attrs:attrs -> constant -> pattern
  (** [Ppat_constant] *)

  val interval : ?loc:loc -> ?attrs:attrs -> constant -> constant -> pattern
  (** [Ppat_interval] *)

  val tuple : ?loc:loc -> ?attrs:attrs -> pattern list -> pattern
  (** [Ppat_tuple] *)

  val construct : ?loc:loc -> ?attrs:attrs -> lid -> (str list * pattern) option -> pattern
  (** [Ppat_construct] *)

  val variant : ?loc:loc -> ?attrs:attrs -> label -> pattern option -> pattern
  (** [Ppat_variant] *)

  val record : ?loc:loc -> ?attrs:attrs -> (lid * pattern) list -> closed_flag -> pattern
  (** [Ppat_record] *)

  val array : ?loc:loc -> ?attrs:attrs -> pattern list -> pattern
  (** [Ppat_array] *)

  val or_ : ?loc:loc -> ?attrs:attrs -> pattern -> pattern -> pattern
  (** [Ppat_or] *)

  val constraint_ : ?loc:loc -> ?attrs:attrs -> pattern -> core_type -> pattern
  (** [Ppat_constraint] *)

  val type_ : ?loc:loc -> ?attrs:attrs -> lid -> pattern
  (** [Ppat_type] *)

  val lazy_ : ?loc:loc -> ?attrs:attrs -> pattern -> pattern
  (** [Ppat_lazy] *)

  val unpack : ?loc:loc -> ?attrs:attrs -> str_opt -> pattern
  (** [Ppat_unpack] *)

  val open_ : ?loc:loc -> ?attrs:attrs -> lid -> pattern -> pattern
  (** [Ppat_open] *)

  val exception_ : ?loc:loc -> ?attrs:attrs -> pattern -> pattern
  (** [Ppat_exception] *)

  val effect_ : ?loc:loc -> ?attrs:attrs -> pattern -> pattern -> pattern
  (** [Ppat_effect] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> pattern
  (** [Ppat_extension] *)
end

(** Expressions. *)
module Exp : sig
  val mk : ?loc:loc -> ?attrs:attrs -> expression_desc -> expression
  (** A node of any form. *)

  val attr : expression -> attribute -> expression
  (** Adds an attribute after the others. *)

  val ident : ?loc:loc -> ?attrs:attrs -> lid -> expression
  (** [Pexp_ident] *)

  val constant : ?loc:loc -> ?attrs:attrs -> constant -> expression
  (** [Pexp_constant] *)

  val let_ : ?loc:loc -> ?attrs:attrs -> rec_flag -> value_binding list -> expression -> expression
  (** [Pexp_let] *)

  val function_ :
    ?loc:loc -> ?attrs:attrs -> function_param list -> type_constraint option -> function_body -> expression
  (** [Pexp_function] *)

  val apply : ?loc:loc -> ?attrs:attrs -> expression -> (arg_label * expression) list -> expression
  (** [Pexp_apply] *)

  val match_ : ?loc:loc -> ?attrs:attrs -> expression -> case list -> expression
  (** [Pexp_match] *)

  val try_ : ?loc:loc -> ?attrs:attrs -> expression -> case list -> expression
  (** [Pexp_try] *)

  val tuple : ?loc:loc -> ?attrs:attrs -> expression list -> expression
  (** [Pexp_tuple] *)

  val construct : ?loc:loc -> ?attrs:attrs -> lid -> expression option -> expression
  (** [Pexp_construct] *)

  val variant : ?loc:loc -> ?attrs:attrs -> label -> expression option -> expression
  (** [Pexp_variant] *)

  val record : ?loc:loc -> ?attrs:attrs -> (lid * expression) list -> expression option -> expression
  (** [Pexp_record] *)

  val field : ?loc:loc -> ?attrs:attrs -> expression -> lid -> expression
  (** [Pexp_field] *)

  val setfield : ?loc:loc -> ?attrs:attrs -> expression -> lid -> expression -> expression
  (** [Pexp_setfield] *)

  val array : ?loc:loc -> ?attrs:attrs -> expression list -> expression
  (** [Pexp_array] *)

  val ifthenelse : ?loc:loc -> ?attrs:attrs -> expression -> expression -> expression option -> expression
  (** [Pexp_ifthenelse] *)

  val sequence : ?loc:loc -> ?attrs:attrs -> expression -> expression -> expression
  (** [Pexp_sequence] *)

  val while_ : ?loc:loc -> ?attrs:attrs -> expression -> expression -> expression
  (** [Pexp_while] *)

  val for_ :
    ?loc:loc -> ?attrs:attrs -> pattern -> expression -> expression -> direction_flag -> expression -> expression
  (** [Pexp_for] *)

  val coerce : ?loc:loc -> ?attrs:attrs -> expression -> core_type option -> core_type -> expression
  (** [Pexp_coerce] *)

  val constraint_ : ?loc:loc -> ?attrs:attrs -> expression -> core_type -> expression
  (** [Pexp_constraint] *)

  val send : ?loc:loc -> ?attrs:attrs -> expression -> str -> expression
  (** [Pexp_send] *)

  val new_ : ?loc:loc -> ?attrs:attrs -> lid -> expression
  (** [Pexp_new] *)

  val setinstvar : ?loc:loc -> ?attrs:attrs -> str -> expression -> expression
  (** [Pexp_setinstvar] *)

  val override : ?loc:loc -> ?attrs:attrs -> (str * expression) list -> expression
  (** [Pexp_override] *)

  val letmodule : ?loc:loc -> ?attrs:attrs -> str_opt -> module_expr -> expression -> expression
  (** [Pexp_letmodule] *)

  val letexception : ?loc:loc -> ?attrs:attrs -> extension_constructor -> expression -> expression
  (** [Pexp_letexception] *)

  val assert_ : ?loc:loc -> ?attrs:attrs -> expression -> expression
  (** [Pexp_assert] *)

  val lazy_ : ?loc:loc -> ?attrs:attrs -> expression -> expression
  (** [Pexp_lazy] *)

  val poly : ?loc:loc -> ?attrs:attrs -> expression -> core_type option -> expression
  (** [Pexp_poly] *)

  val object_ : ?loc:loc -> ?attrs:attrs -> class_structure -> expression
  (** [Pexp_object] *)

  val newtype : ?loc:loc -> ?attrs:attrs -> str -> expression -> expression
  (** [Pexp_newtype] *)

  val pack : ?loc:loc -> ?attrs:attrs -> module_expr -> expression
  (** [Pexp_pack] *)

  val open_ : ?loc:loc -> ?attrs:attrs -> open_declaration -> expression -> expression
  (** [Pexp_open] *)

  val letop : ?loc:loc -> ?attrs:attrs -> binding_op -> binding_op list -> expression -> expression
  (** [Pexp_letop] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> expression
  (** [Pexp_extension] *)

  val unreachable : ?loc:loc -> ?attrs:attrs -> unit -> expression
  (** [Pexp_unreachable] *)

  val case : pattern -> ?guard:expression -> expression -> case
  (** A case of a match. *)

  val binding_op : str -> pattern -> expression -> loc -> binding_op
  (** One binding of a [Pexp_letop]. *)
end

(** Declarations of values. *)
module Val : sig
  val mk :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?prim:string list -> str -> core_type -> value_description
  (** It is an [external] if it has [prim]. *)
end

(** Declarations of types. *)
module Type : sig
  val mk :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?text:Docstrings.text ->
    ?params:(core_type * (variance * injectivity)) list -> ?cstrs:(core_type * core_type * loc) list ->
    ?kind:type_kind -> ?priv:private_flag -> ?manifest:core_type -> str -> type_declaration
  (** By default the type is public and abstract. *)

  val constructor :
    ?loc:loc -> ?attrs:attrs -> ?info:Docstrings.info -> ?vars:str list -> ?args:constructor_arguments ->
    ?res:core_type -> str -> constructor_declaration
  (** A constructor, by default with no arguments. *)

  val field :
    ?loc:loc -> ?attrs:attrs -> ?info:Docstrings.info -> ?mut:mutable_flag -> str -> core_type -> label_declaration
  (** A field, by default immutable. *)
end

(** Extensions of types, and exceptions. *)
module Te : sig
  val mk :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?params:(core_type * (variance * injectivity)) list ->
    ?priv:private_flag -> lid -> extension_constructor list -> type_extension
  (** [type t += ...] *)

  val mk_exception : ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> extension_constructor -> type_exception
  (** [exception ...] *)

  val constructor :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?info:Docstrings.info -> str -> extension_constructor_kind ->
    extension_constructor
  (** A constructor of either kind. *)

  val decl :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?info:Docstrings.info -> ?vars:str list ->
    ?args:constructor_arguments -> ?res:core_type -> str -> extension_constructor
  (** A new constructor. *)

  val rebind :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?info:Docstrings.info -> str -> lid -> extension_constructor
  (** A second name for a constructor. *)
end

(** Module types. *)
module Mty : sig
  val mk : ?loc:loc -> ?attrs:attrs -> module_type_desc -> module_type
  (** A node of any form. *)

  val attr : module_type -> attribute -> module_type
  (** Adds an attribute after the others. *)

  val ident : ?loc:loc -> ?attrs:attrs -> lid -> module_type
  (** [Pmty_ident] *)

  val alias : ?loc:loc -> ?attrs:attrs -> lid -> module_type
  (** [Pmty_alias] *)

  val signature : ?loc:loc -> ?attrs:attrs -> signature -> module_type
  (** [Pmty_signature] *)

  val functor_ : ?loc:loc -> ?attrs:attrs -> functor_parameter -> module_type -> module_type
  (** [Pmty_functor] *)

  val with_ : ?loc:loc -> ?attrs:attrs -> module_type -> with_constraint list -> module_type
  (** [Pmty_with] *)

  val typeof_ : ?loc:loc -> ?attrs:attrs -> module_expr -> module_type
  (** [Pmty_typeof] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> module_type
  (** [Pmty_extension] *)
end

(** Module expressions. *)
module Mod : sig
  val mk : ?loc:loc -> ?attrs:attrs -> module_expr_desc -> module_expr
  (** A node of any form. *)

  val attr : module_expr -> attribute -> module_expr
  (** Adds an attribute after the others. *)

  val ident : ?loc:loc -> ?attrs:attrs -> lid -> module_expr
  (** [Pmod_ident] *)

  val structure : ?loc:loc -> ?attrs:attrs -> structure -> module_expr
  (** [Pmod_structure] *)

  val functor_ : ?loc:loc -> ?attrs:attrs -> functor_parameter -> module_expr -> module_expr
  (** [Pmod_functor] *)

  val apply : ?loc:loc -> ?attrs:attrs -> module_expr -> module_expr -> module_expr
  (** [Pmod_apply] *)

  val apply_unit : ?loc:loc -> ?attrs:attrs -> module_expr -> module_expr
  (** [Pmod_apply_unit] *)

  val constraint_ : ?loc:loc -> ?attrs:attrs -> module_expr -> module_type -> module_expr
  (** [Pmod_constraint] *)

  val unpack : ?loc:loc -> ?attrs:attrs -> expression -> module_expr
  (** [Pmod_unpack] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> module_expr
  (** [Pmod_extension] *)
end

(** Items of signatures. *)
module Sig : sig
  val mk : ?loc:loc -> signature_item_desc -> signature_item
  (** A node of any form. *)

  val value : ?loc:loc -> value_description -> signature_item
  (** [Psig_value] *)

  val type_ : ?loc:loc -> rec_flag -> type_declaration list -> signature_item
  (** [Psig_type] *)

  val type_subst : ?loc:loc -> type_declaration list -> signature_item
  (** [Psig_typesubst] *)

  val type_extension : ?loc:loc -> type_extension -> signature_item
  (** [Psig_typext] *)

  val exception_ : ?loc:loc -> type_exception -> signature_item
  (** [Psig_exception] *)

  val module_ : ?loc:loc -> module_declaration -> signature_item
  (** [Psig_module] *)

  val mod_subst : ?loc:loc -> module_substitution -> signature_item
  (** [Psig_modsubst] *)

  val rec_module : ?loc:loc -> module_declaration list -> signature_item
  (** [Psig_recmodule] *)

  val modtype : ?loc:loc -> module_type_declaration -> signature_item
  (** [Psig_modtype] *)

  val modtype_subst : ?loc:loc -> module_type_declaration -> signature_item
  (** [Psig_modtypesubst] *)

  val open_ : ?loc:loc -> open_description -> signature_item
  (** [Psig_open] *)

  val include_ : ?loc:loc -> include_description -> signature_item
  (** [Psig_include] *)

  val class_ : ?loc:loc -> class_description list -> signature_item
  (** [Psig_class] *)

  val class_type : ?loc:loc -> class_type_declaration list -> signature_item
  (** [Psig_class_type] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> signature_item
  (** [Psig_extension] *)

  val attribute : ?loc:loc -> attribute -> signature_item
  (** [Psig_attribute] *)

  val text : Docstrings.text -> signature_item list
  (** An [ocaml.text] attribute for each comment that is not empty. *)
end

(** Items of structures. *)
module Str : sig
  val mk : ?loc:loc -> structure_item_desc -> structure_item
  (** A node of any form. *)

  val eval : ?loc:loc -> ?attrs:attributes -> expression -> structure_item
  (** [Pstr_eval] *)

  val value : ?loc:loc -> rec_flag -> value_binding list -> structure_item
  (** [Pstr_value] *)

  val primitive : ?loc:loc -> value_description -> structure_item
  (** [Pstr_primitive] *)

  val type_ : ?loc:loc -> rec_flag -> type_declaration list -> structure_item
  (** [Pstr_type] *)

  val type_extension : ?loc:loc -> type_extension -> structure_item
  (** [Pstr_typext] *)

  val exception_ : ?loc:loc -> type_exception -> structure_item
  (** [Pstr_exception] *)

  val module_ : ?loc:loc -> module_binding -> structure_item
  (** [Pstr_module] *)

  val rec_module : ?loc:loc -> module_binding list -> structure_item
  (** [Pstr_recmodule] *)

  val modtype : ?loc:loc -> module_type_declaration -> structure_item
  (** [Pstr_modtype] *)

  val open_ : ?loc:loc -> open_declaration -> structure_item
  (** [Pstr_open] *)

  val class_ : ?loc:loc -> class_declaration list -> structure_item
  (** [Pstr_class] *)

  val class_type : ?loc:loc -> class_type_declaration list -> structure_item
  (** [Pstr_class_type] *)

  val include_ : ?loc:loc -> include_declaration -> structure_item
  (** [Pstr_include] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> structure_item
  (** [Pstr_extension] *)

  val attribute : ?loc:loc -> attribute -> structure_item
  (** [Pstr_attribute] *)

  val text : Docstrings.text -> structure_item list
  (** An [ocaml.text] attribute for each comment that is not empty. *)
end

(** Declarations of modules. *)
module Md : sig
  val mk :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?text:Docstrings.text -> str_opt -> module_type ->
    module_declaration
  (** Makes one from its parts. *)
end

(** Substitutions of modules. *)
module Ms : sig
  val mk :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?text:Docstrings.text -> str -> lid -> module_substitution
  (** Makes one from its parts. *)
end

(** Declarations of module types. *)
module Mtd : sig
  val mk :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?text:Docstrings.text -> ?typ:module_type -> str ->
    module_type_declaration
  (** It is abstract if it has no [typ]. *)
end

(** Definitions of modules. *)
module Mb : sig
  val mk :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?text:Docstrings.text -> str_opt -> module_expr ->
    module_binding
  (** Makes one from its parts. *)
end

(** Opens. *)
module Opn : sig
  val mk : ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?override:override_flag -> 'a -> 'a open_infos
  (** Makes one from its parts. *)
end

(** Includes. *)
module Incl : sig
  val mk : ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> 'a -> 'a include_infos
  (** Makes one from its parts. *)
end

(** Bindings of values. *)
module Vb : sig
  val mk :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?text:Docstrings.text -> ?value_constraint:value_constraint ->
    pattern -> expression -> value_binding
  (** Makes one from its parts. *)
end

(** Class types. *)
module Cty : sig
  val mk : ?loc:loc -> ?attrs:attrs -> class_type_desc -> class_type
  (** A node of any form. *)

  val attr : class_type -> attribute -> class_type
  (** Adds an attribute after the others. *)

  val constr : ?loc:loc -> ?attrs:attrs -> lid -> core_type list -> class_type
  (** [Pcty_constr] *)

  val signature : ?loc:loc -> ?attrs:attrs -> class_signature -> class_type
  (** [Pcty_signature] *)

  val arrow : ?loc:loc -> ?attrs:attrs -> arg_label -> core_type -> class_type -> class_type
  (** [Pcty_arrow] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> class_type
  (** [Pcty_extension] *)

  val open_ : ?loc:loc -> ?attrs:attrs -> open_description -> class_type -> class_type
  (** [Pcty_open] *)
end

(** Fields of class types. *)
module Ctf : sig
  val mk : ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> class_type_field_desc -> class_type_field
  (** A node of any form. *)

  val attr : class_type_field -> attribute -> class_type_field
  (** Adds an attribute after the others. *)

  val inherit_ : ?loc:loc -> ?attrs:attrs -> class_type -> class_type_field
  (** [Pctf_inherit] *)

  val val_ : ?loc:loc -> ?attrs:attrs -> str -> mutable_flag -> virtual_flag -> core_type -> class_type_field
  (** [Pctf_val] *)

  val method_ : ?loc:loc -> ?attrs:attrs -> str -> private_flag -> virtual_flag -> core_type -> class_type_field
  (** [Pctf_method] *)

  val constraint_ : ?loc:loc -> ?attrs:attrs -> core_type -> core_type -> class_type_field
  (** [Pctf_constraint] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> class_type_field
  (** [Pctf_extension] *)

  val attribute : ?loc:loc -> attribute -> class_type_field
  (** [Pctf_attribute] *)

  val text : Docstrings.text -> class_type_field list
  (** An [ocaml.text] attribute for each comment that is not empty. *)
end

(** Class expressions. *)
module Cl : sig
  val mk : ?loc:loc -> ?attrs:attrs -> class_expr_desc -> class_expr
  (** A node of any form. *)

  val attr : class_expr -> attribute -> class_expr
  (** Adds an attribute after the others. *)

  val constr : ?loc:loc -> ?attrs:attrs -> lid -> core_type list -> class_expr
  (** [Pcl_constr] *)

  val structure : ?loc:loc -> ?attrs:attrs -> class_structure -> class_expr
  (** [Pcl_structure] *)

  val fun_ : ?loc:loc -> ?attrs:attrs -> arg_label -> expression option -> pattern -> class_expr -> class_expr
  (** [Pcl_fun] *)

  val apply : ?loc:loc -> ?attrs:attrs -> class_expr -> (arg_label * expression) list -> class_expr
  (** [Pcl_apply] *)

  val let_ : ?loc:loc -> ?attrs:attrs -> rec_flag -> value_binding list -> class_expr -> class_expr
  (** [Pcl_let] *)

  val constraint_ : ?loc:loc -> ?attrs:attrs -> class_expr -> class_type -> class_expr
  (** [Pcl_constraint] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> class_expr
  (** [Pcl_extension] *)

  val open_ : ?loc:loc -> ?attrs:attrs -> open_description -> class_expr -> class_expr
  (** [Pcl_open] *)
end

(** Fields of classes. *)
module Cf : sig
  val mk : ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> class_field_desc -> class_field
  (** A node of any form. *)

  val attr : class_field -> attribute -> class_field
  (** Adds an attribute after the others. *)

  val inherit_ : ?loc:loc -> ?attrs:attrs -> override_flag -> class_expr -> str option -> class_field
  (** [Pcf_inherit] *)

  val val_ : ?loc:loc -> ?attrs:attrs -> str -> mutable_flag -> class_field_kind -> class_field
  (** [Pcf_val] *)

  val method_ : ?loc:loc -> ?attrs:attrs -> str -> private_flag -> class_field_kind -> class_field
  (** [Pcf_method] *)

  val constraint_ : ?loc:loc -> ?attrs:attrs -> core_type -> core_type -> class_field
  (** [Pcf_constraint] *)

  val initializer_ : ?loc:loc -> ?attrs:attrs -> expression -> class_field
  (** [Pcf_initializer] *)

  val extension : ?loc:loc -> ?attrs:attrs -> extension -> class_field
  (** [Pcf_extension] *)

  val attribute : ?loc:loc -> attribute -> class_field
  (** [Pcf_attribute] *)

  val text : Docstrings.text -> class_field list
  (** An [ocaml.text] attribute for each comment that is not empty. *)

  val virtual_ : core_type -> class_field_kind
  (** [Cfk_virtual] *)

  val concrete : override_flag -> expression -> class_field_kind
  (** [Cfk_concrete] *)
end

(** Declarations and definitions of classes. *)
module Ci : sig
  val mk :
    ?loc:loc -> ?attrs:attrs -> ?docs:Docstrings.docs -> ?text:Docstrings.text -> ?virt:virtual_flag ->
    ?params:(core_type * (variance * injectivity)) list -> str -> 'a -> 'a class_infos
  (** Makes one from its parts. *)
end

(** Bodies of class types. *)
module Csig : sig
  val mk : core_type -> class_type_field list -> class_signature
  (** Makes one from its parts. *)
end

(** Bodies of classes. *)
module Cstr : sig
  val mk : pattern -> class_field list -> class_structure
  (** Makes one from its parts. *)
end

(** Cases of polymorphic variant types. *)
module Rf : sig
  val mk : ?loc:loc -> ?attrs:attrs -> row_field_desc -> row_field
  (** A node of any form. *)

  val tag : ?loc:loc -> ?attrs:attrs -> label with_loc -> bool -> core_type list -> row_field
  (** [Rtag] *)

  val inherit_ : ?loc:loc -> core_type -> row_field
  (** [Rinherit] *)
end

(** Fields of object types. *)
module Of : sig
  val mk : ?loc:loc -> ?attrs:attrs -> object_field_desc -> object_field
  (** A node of any form. *)

  val tag : ?loc:loc -> ?attrs:attrs -> label with_loc -> core_type -> object_field
  (** [Otag] *)

  val inherit_ : ?loc:loc -> core_type -> object_field
  (** [Oinherit] *)
end
