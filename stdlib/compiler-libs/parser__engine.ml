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
  | Invalid
  | Fixed of string
  | Spelled of family * string
  | Integer of string * char option
  | Float of string * char option
  | Char of char
  | String of string * string option
  | Extension of { is_item : bool; name : string; contents : string; delimiter : string option }
  | Comment of string
  | Doc of string
  | Directive of int * string
  | Fault of fault * string

type scanned = { lexeme : lexeme; start : int; stop : int; parts : (int * int) list; warnings : (int * (int * int)) list }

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

type placed = lexeme * Lexing.position list

type mistake = Unclosed of Location.t * string * string | String_set

type 'a reply =
  | Parsed of 'a * (Location.t * bool) list
  | Refused of { place : Location.t; at_last : bool; mistake : mistake option }

type 'a request = { entry : 'a entry; unchecked_indexing : bool; lexemes : placed list }

external scan_bytes : bytes -> int -> int -> bool -> string = "caml_syntax_scan"
external parse_request : string -> string = "caml_syntax_parse"

(* The linker adds the primitives to a program that has this module, so no other may inline a call of one. *)
let[@inline never] scan buffer start stop ~starts_line : scanned =
  Marshal.from_string (scan_bytes buffer start stop starts_line) 0

let[@inline never] parse (entry : 'a entry) lexemes : 'a reply =
  let request = { entry; unchecked_indexing = !Clflags.unsafe; lexemes } in
  Marshal.from_string (parse_request (Marshal.to_string request [])) 0

let skipped : (Lexing.position, placed list) Hashtbl.t = Hashtbl.create 64
let misplaced : (Location.t * bool) list ref = ref []
