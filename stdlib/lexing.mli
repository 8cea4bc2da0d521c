(** The input of generated lexers. *)

type position = {
  pos_fname : string;
  pos_lnum : int;
  pos_bol : int;
  pos_cnum : int;
}
(** A file, a line from 1, and the offsets of that line and of a character. *)

type lexbuf = {
  refill_buff : lexbuf -> unit;
  mutable lex_buffer : bytes;
  mutable lex_buffer_len : int;
  mutable lex_abs_pos : int;
  mutable lex_start_pos : int;
  mutable lex_curr_pos : int;
  mutable lex_last_pos : int;
  mutable lex_last_action : int;
  mutable lex_eof_reached : bool;
  mutable lex_mem : int array;
  mutable lex_start_p : position;
  mutable lex_curr_p : position;
}
(** Buffered input, with the extent of the present token. *)

type lex_tables = {
  lex_base : string;
  lex_backtrk : string;
  lex_default : string;
  lex_trans : string;
  lex_check : string;
  lex_base_code : string;
  lex_backtrk_code : string;
  lex_default_code : string;
  lex_trans_code : string;
  lex_check_code : string;
  lex_code : string;
}
(** A generated automaton. *)

val dummy_pos : position
(** A position that no file has. *)

val from_channel : ?with_positions:bool -> in_channel -> lexbuf
(** Reads a channel. Positions are tracked unless [with_positions] is false. *)

val from_string : ?with_positions:bool -> string -> lexbuf
(** Reads a string. *)

val from_function : ?with_positions:bool -> (bytes -> int -> int) -> lexbuf
(** Reads from a function that fills at most this many bytes and counts them. *)

val set_position : lexbuf -> position -> unit
(** Sets the present position, apart from its file. *)

val set_filename : lexbuf -> string -> unit
(** Sets the file of the present position. *)

val with_positions : lexbuf -> bool
(** Whether positions are tracked. *)

val lexeme : lexbuf -> string
(** The text of the present token. *)

val lexeme_char : lexbuf -> int -> char
(** The character of the present token at an index from 0. *)

val lexeme_start : lexbuf -> int
(** The offset at which the present token starts. *)

val lexeme_end : lexbuf -> int
(** The offset at which the present token ends. *)

val lexeme_start_p : lexbuf -> position
(** The position at which the present token starts. *)

val lexeme_end_p : lexbuf -> position
(** The position at which the present token ends. *)

val new_line : lexbuf -> unit
(** Records that a line starts at the present position. *)

val flush_input : lexbuf -> unit
(** Discards the buffered input, and goes back to the first position. *)

(** {1 For generated code} *)

val sub_lexeme : lexbuf -> int -> int -> string
(** The buffer's text between two indices. *)

val sub_lexeme_opt : lexbuf -> int -> int -> string option
(** Like [sub_lexeme], unless the first index is negative. *)

val sub_lexeme_char : lexbuf -> int -> char
(** The buffer's character at an index. *)

val sub_lexeme_char_opt : lexbuf -> int -> char option
(** Like [sub_lexeme_char], unless the index is negative. *)

val engine : lex_tables -> int -> lexbuf -> int
(** Runs the tables from a state: an action's number, or a negative state that needs more input. *)

val new_engine : lex_tables -> int -> lexbuf -> int
(** Like [engine], for tables that record positions within a token. *)
