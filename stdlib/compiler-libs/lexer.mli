(** Cuts OCaml into tokens, from the present position of any buffer. *)

type error =
  | Illegal_character of char
  | Illegal_escape of string * string option
  | Reserved_sequence of string * string option
  | Unterminated_comment of Location.t
  | Unterminated_string
  | Unterminated_string_in_comment of Location.t * Location.t
  | Empty_character_literal
  | Keyword_as_label of string
  | Capitalized_label of string
  | Invalid_literal of string
  | Invalid_directive of string * string option
  | Invalid_encoding of string
  | Invalid_char_in_ident of Uchar.t
  | Non_lowercase_delimiter of string
  | Capitalized_raw_identifier of string
  | Unknown_keyword of string

exception Error of error * Location.t

val init : ?keyword_edition:(int * int) option * string list -> unit -> unit
(** Forgets the comments. The keywords become those of a version of OCaml, by default 5.3, and the words in the list. *)

val token : Lexing.lexbuf -> Parser.token
(** The next token. Comments are kept for {!comments}, and documentation comments for {!Parser}. *)

val token_with_comments : Lexing.lexbuf -> Parser.token
(** The next token, which may be [COMMENT], [DOCSTRING] or [EOL]. *)

val comments : unit -> (string * Location.t) list
(** The comments that {!token} has passed since {!init}, in order and without their outer signs. *)

val skip_hash_bang : Lexing.lexbuf -> unit
(** Passes over a line that starts with [#!], and with it all up to a line [!#] if there is one. *)

val is_keyword : string -> bool
(** Whether a word is reserved. *)

val in_comment : unit -> bool
(** Whether the lexer is asking for more input in the middle of a comment. *)

val in_string : unit -> bool
(** Whether it is asking for more in the middle of a string. *)

val print_warnings : bool ref
(** Whether to warn of a comment that opens with a sign which looks like the operator [( * )]. *)

val handle_docstrings : bool ref
(** If not, a documentation comment is an ordinary one. *)

val set_preprocessor : (unit -> unit) -> ((Lexing.lexbuf -> Parser.token) -> Lexing.lexbuf -> Parser.token) -> unit
(** Makes {!init} call the first function, and {!token} read through the second, which is given
    {!token_with_comments}. *)
