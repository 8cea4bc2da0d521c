(** Reads a source as the compiler does: through [Clflags.preprocessor], the parser and [Clflags.all_ppx]. *)

(** Each holds the command. *)
type error = CannotRun of string | WrongMagic of string

exception Error of error

type 'a ast_kind = Structure : Parsetree.structure ast_kind | Signature : Parsetree.signature ast_kind

val parse_implementation : tool_name:string -> string -> Parsetree.structure
(** Takes a file through all three steps. *)

val parse_interface : tool_name:string -> string -> Parsetree.signature
(** As {!parse_implementation}. *)

val file : tool_name:string -> string -> (Lexing.lexbuf -> 'a) -> 'a ast_kind -> 'a
(** Reads a binary tree, or else text with the given parser, and applies the rewriters. *)

(** {1 Preprocessors of text} *)

val call_external_preprocessor : string -> string -> string
(** Runs the command, which comes second, on a file. Gives a temporary file with what it printed. *)

val preprocess : string -> string
(** Runs [Clflags.preprocessor], if there is one. Gives the file to read. *)

val remove_preprocessed : string -> unit
(** Removes the result of {!preprocess}, if it is temporary. *)

(** {1 Binary trees} *)

val read_ast : 'a ast_kind -> string -> 'a
(** Reads a file, and sets [Location.input_name]. Raises [Failure] if it holds no tree of that kind. *)

val write_ast : 'a ast_kind -> string -> 'a -> unit
(** Writes a file, with [Location.input_name] as the source's name. *)

val open_and_check_magic : string -> string -> in_channel * bool
(** Opens a file, and says whether it begins with this magic number. If so, the channel is past it. *)

val apply_rewriters : ?restore:bool -> tool_name:string -> 'a ast_kind -> 'a -> 'a
(** Runs the commands of [Clflags.all_ppx]. Unless [restore] is false, their context takes effect here. *)

val apply_rewriters_str : ?restore:bool -> tool_name:string -> Parsetree.structure -> Parsetree.structure
(** As {!apply_rewriters}. *)

val apply_rewriters_sig : ?restore:bool -> tool_name:string -> Parsetree.signature -> Parsetree.signature
(** As {!apply_rewriters}. *)

val report_error : error Format_doc.format_printer
(** Says what went wrong. *)

val report_error_doc : error Format_doc.printer
(** As {!report_error}. *)
