(** The compiler's own lexer and parser, which are written in Rust and linked into the program. [compiler/syntax] reads
    and writes the types here by their layout, so the order of their constructors matters. *)

type family =
  | Lower
  | Upper
  | Label
  | Optional_label
  | Prefix
  | Comparison
  | Concatenation
  | Sum
  | Product
  | Power
  | Hash_operator
  | Dot_operator
  | Let_operator
  | And_operator

type fault =
  | Character
  | Escape
  | Open_comment
  | Open_string
  | Open_string_in_comment
  | Empty_character
  | Keyword_label
  | Capital_label
  | Literal
  | Encoding
  | Letter
  | Capital_raw_identifier

type lexeme =
  | Newline
  | End_of_input
  | Invalid  (** Something that no rule accepts. *)
  | Fixed of string  (** A keyword or a symbol. *)
  | Spelled of family * string
  | Integer of string * char option
  | Float of string * char option
  | Char of char
  | String of string * string option  (** Its one part is the contents. *)
  | Extension of { is_item : bool; name : string; contents : string; delimiter : string option }
      (** Its parts are the name and the contents. *)
  | Comment of string
  | Doc of string
  | Directive of int * string
  | Fault of fault * string  (** With the compiler's message. *)

(** Offsets count from where the search began. Each warning has its number. *)
type scanned = { lexeme : lexeme; start : int; stop : int; parts : (int * int) list; warnings : (int * (int * int)) list }

val scan : bytes -> int -> int -> starts_line:bool -> scanned
(** The first lexeme between two indices, as if the input ended at the second. *)

type _ entry =
  | Implementation : Parsetree.structure entry
  | Interface : Parsetree.signature entry
  | Phrase : Parsetree.toplevel_phrase entry
  | Phrases : Parsetree.toplevel_phrase list entry
  | Type : Parsetree.core_type entry
  | Expression : Parsetree.expression entry
  | Pattern : Parsetree.pattern entry
  | Module_type : Parsetree.module_type entry
  | Module_expr : Parsetree.module_expr entry
  | Any_name : Longident.t entry
  | Value_name : Longident.t entry
  | Constructor_name : Longident.t entry
  | Module_path : Longident.t entry
  | Extended_module_path : Longident.t entry
  | Type_name : Longident.t entry

(** A lexeme with its start, both ends of each of its parts, and its end. *)
type placed = lexeme * Lexing.position list

(** A bracket with its place and the one that would close it, or an assignment to [s.[i]]. *)
type mistake = Unclosed of Location.t * string * string | String_set

type 'a reply =
  | Parsed of 'a * (Location.t * bool) list
      (** With each misplaced documentation comment, and whether it belongs to nothing. *)
  | Refused of { place : Location.t; at_last : bool; mistake : mistake option }
      (** With the token that cannot stand there, and whether that is the last. *)

val parse : 'a entry -> placed list -> 'a reply
(** Parses lexemes, of which the last is [End_of_input] or [Invalid]. *)

val skipped : (Lexing.position, placed list) Hashtbl.t
(** The comments and line ends that [Lexer.token] passed over before the token at each position, the last first. Only
    those with a documentation comment among them are kept. *)

val misplaced : (Location.t * bool) list ref
(** Those of the latest tree that [Parser] gave. *)
