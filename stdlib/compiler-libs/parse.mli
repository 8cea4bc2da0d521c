(** Parses OCaml from a buffer, from its present position. Each function raises {!Syntaxerr.Error} or {!Lexer.Error} for
    a faulty text, and all but {!toplevel_phrase} read to the end of it. *)

val implementation : Lexing.lexbuf -> Parsetree.structure
(** An [.ml] file. *)

val interface : Lexing.lexbuf -> Parsetree.signature
(** An [.mli] file. *)

val toplevel_phrase : Lexing.lexbuf -> Parsetree.toplevel_phrase
(** One phrase, up to its [;;] and no further. Raises [End_of_file] if there is none. *)

val use_file : Lexing.lexbuf -> Parsetree.toplevel_phrase list
(** A script: each of its items and directives is a phrase. *)

val core_type : Lexing.lexbuf -> Parsetree.core_type
(** A type. *)

val expression : Lexing.lexbuf -> Parsetree.expression
(** An expression. *)

val pattern : Lexing.lexbuf -> Parsetree.pattern
(** A pattern. *)

val module_type : Lexing.lexbuf -> Parsetree.module_type
(** A module type. *)

val module_expr : Lexing.lexbuf -> Parsetree.module_expr
(** A module expression. *)

val longident : Lexing.lexbuf -> Longident.t
(** Any name, with its path. *)

val val_ident : Lexing.lexbuf -> Longident.t
(** The name of a value, such as [M.x] or [M.( + )]. *)

val constr_ident : Lexing.lexbuf -> Longident.t
(** The name of a constructor. *)

val simple_module_path : Lexing.lexbuf -> Longident.t
(** A module's path without functor applications. *)

val extended_module_path : Lexing.lexbuf -> Longident.t
(** A module's path, such as [F(M).N]. *)

val type_ident : Lexing.lexbuf -> Longident.t
(** The name of a type or of a module type. *)
