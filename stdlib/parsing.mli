(** What the actions of a generated parser can ask about the rule that they belong to. *)

val symbol_start : unit -> int
(** The offset at which the rule's text starts. *)

val symbol_end : unit -> int
(** The offset at which the rule's text ends. *)

val rhs_start : int -> int
(** The offset at which a symbol of the rule starts, counting symbols from 1. *)

val rhs_end : int -> int
(** The offset at which a symbol of the rule ends, counting symbols from 1. *)

val symbol_start_pos : unit -> Lexing.position
(** [symbol_start] as a position. *)

val symbol_end_pos : unit -> Lexing.position
(** [symbol_end] as a position. *)

val rhs_start_pos : int -> Lexing.position
(** [rhs_start] as a position. *)

val rhs_end_pos : int -> Lexing.position
(** [rhs_end] as a position. *)

val clear_parser : unit -> unit
(** Forgets the running parser's values. One that has returned keeps none anyway. *)

exception Parse_error
(** The input is not in the language. An action may raise it to start recovery. *)

val set_trace : bool -> bool
(** Chooses whether parsers describe their steps on [stderr], and gives the previous choice. *)

(** {1 For generated code} *)

type parser_env

type parse_tables = {
  actions : (parser_env -> Obj.t) array;
  transl_const : int array;
  transl_block : int array;
  lhs : string;
  len : string;
  defred : string;
  dgoto : string;
  sindex : string;
  rindex : string;
  gindex : string;
  tablesize : int;
  table : string;
  check : string;
  error_function : string -> unit;
  names_const : string;
  names_block : string;
}

exception YYexit of Obj.t
(** The action of a start rule ends the parse with this result. *)

val yyparse : parse_tables -> int -> (Lexing.lexbuf -> 'a) -> Lexing.lexbuf -> 'b
(** Runs the tables from an entry point, on a lexer's tokens. *)

val peek_val : parser_env -> int -> 'a
(** The value of the symbol that lies this far from the end of the rule. *)

val is_current_lookahead : 'a -> bool
(** Whether a token is of the kind at which the latest failed parse stopped. *)

val parse_error : string -> unit
(** Does nothing; a grammar may define its own. *)
