(** Doc comments, and the attributes that stand for them in a tree.

    A lexer records the comments before and after each token, and a grammar's actions ask for those around their
    symbols. {!Parse} does its own attaching, so the tables serve only a parser of yours. *)

type docstring

val docstring : string -> Location.t -> docstring
(** A comment with this text, at this place. *)

val docstring_body : docstring -> string
(** The text between the marks. *)

val docstring_loc : docstring -> Location.t
(** The place, with the marks. *)

(** {1 Attributes} *)

(** The comments just before and just after an item. *)
type docs = { docs_pre : docstring option; docs_post : docstring option }

(** The comment after a field or a constructor. *)
type info = docstring option

(** Comments that stand between items. *)
type text = docstring list

val empty_docs : docs
(** No comment on either side. *)

val empty_info : info
(** No comment. *)

val empty_text : text
(** No comments. *)

val empty_text_lazy : text Lazy.t
(** As {!empty_text}. *)

val docs_attr : docstring -> Parsetree.attribute
(** An [ocaml.doc] attribute. *)

val info_attr : docstring -> Parsetree.attribute
(** As {!docs_attr}. *)

val text_attr : docstring -> Parsetree.attribute
(** An [ocaml.text] attribute. *)

val add_docs_attrs : docs -> Parsetree.attributes -> Parsetree.attributes
(** Adds the comments on their sides of the attributes. An empty comment adds nothing. *)

val add_info_attrs : info -> Parsetree.attributes -> Parsetree.attributes
(** Adds the comment after the attributes. *)

val add_text_attrs : text -> Parsetree.attributes -> Parsetree.attributes
(** Adds the comments before the attributes. *)

(** {1 For a lexer} *)

val init : unit -> unit
(** Forgets every comment. *)

val register : docstring -> unit
(** Lets {!warn_bad_docstrings} know of a comment. *)

val warn_bad_docstrings : unit -> unit
(** Gives warning 50 for each registered comment that no item took, or that two did. *)

val set_pre_docstrings : Lexing.position -> docstring list -> unit
(** Records the comments that touch the token that starts here, the nearest first. *)

val set_post_docstrings : Lexing.position -> docstring list -> unit
(** Records the comments that touch the token that ends here, the nearest first. *)

val set_floating_docstrings : Lexing.position -> docstring list -> unit
(** Records the comments that stand alone before the token that starts here. *)

val set_pre_extra_docstrings : Lexing.position -> docstring list -> unit
(** Records the comments that are text if the token that starts here is the first of a structure or signature. *)

val set_post_extra_docstrings : Lexing.position -> docstring list -> unit
(** Records the comments that are text if the token that ends here is the last of a structure or signature. *)

(** {1 For a grammar} *)

(** Look-ups by position. *)
module WithMenhir : sig
  val symbol_docs : Lexing.position * Lexing.position -> docs
  (** Takes the comments around an item that starts and ends there. *)

  val symbol_docs_lazy : Lexing.position * Lexing.position -> docs Lazy.t
  (** As {!symbol_docs}, once forced. *)

  val rhs_docs : Lexing.position -> Lexing.position -> docs
  (** As {!symbol_docs}. *)

  val rhs_docs_lazy : Lexing.position -> Lexing.position -> docs Lazy.t
  (** As {!symbol_docs}, once forced. *)

  val mark_symbol_docs : Lexing.position * Lexing.position -> unit
  (** Notes that an item touches the comments around it, without taking them. *)

  val mark_rhs_docs : Lexing.position -> Lexing.position -> unit
  (** As {!mark_symbol_docs}. *)

  val symbol_info : Lexing.position -> info
  (** Takes the comment after a field that ends here. No item can take it afterwards. *)

  val rhs_info : Lexing.position -> info
  (** As {!symbol_info}. *)

  val symbol_text : Lexing.position -> text
  (** Takes the comments that stand alone before this position. *)

  val symbol_text_lazy : Lexing.position -> text Lazy.t
  (** As {!symbol_text}, once forced. *)

  val rhs_text : Lexing.position -> text
  (** As {!symbol_text}. *)

  val rhs_text_lazy : Lexing.position -> text Lazy.t
  (** As {!symbol_text}, once forced. *)

  val symbol_pre_extra_text : Lexing.position -> text
  (** Takes what {!set_pre_extra_docstrings} recorded. *)

  val symbol_post_extra_text : Lexing.position -> text
  (** Takes what {!set_post_extra_docstrings} recorded. *)

  val rhs_pre_extra_text : Lexing.position -> text
  (** As {!symbol_pre_extra_text}. *)

  val rhs_post_extra_text : Lexing.position -> text
  (** As {!symbol_post_extra_text}. *)

  val rhs_post_text : Lexing.position -> text
  (** Takes all that {!set_post_docstrings} recorded. *)
end

(** The rest do what their namesakes in {!WithMenhir} do, in an action of ocamlyacc. *)

val symbol_docs : unit -> docs
(** For the whole rule. *)

val symbol_docs_lazy : unit -> docs Lazy.t
(** For the whole rule. *)

val rhs_docs : int -> int -> docs
(** For the symbols from one number to another. *)

val rhs_docs_lazy : int -> int -> docs Lazy.t
(** For the symbols from one number to another. *)

val mark_symbol_docs : unit -> unit
(** For the whole rule. *)

val mark_rhs_docs : int -> int -> unit
(** For the symbols from one number to another. *)

val symbol_info : unit -> info
(** For the whole rule. *)

val rhs_info : int -> info
(** For the symbol of that number. *)

val symbol_text : unit -> text
(** For the whole rule. *)

val symbol_text_lazy : unit -> text Lazy.t
(** For the whole rule. *)

val rhs_text : int -> text
(** For the symbol of that number. *)

val rhs_text_lazy : int -> text Lazy.t
(** For the symbol of that number. *)

val symbol_pre_extra_text : unit -> text
(** For the whole rule. *)

val symbol_post_extra_text : unit -> text
(** For the whole rule. *)

val rhs_pre_extra_text : int -> text
(** For the symbol of that number. *)

val rhs_post_extra_text : int -> text
(** For the symbol of that number. *)

val rhs_post_text : int -> text
(** For the symbol of that number. *)
