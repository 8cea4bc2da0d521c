(** Places in source files. *)

type t = { loc_start : Lexing.position; loc_end : Lexing.position; loc_ghost : bool }
type 'a loc = { txt : 'a; loc : t }

val none : t
(** No place. *)

val in_file : string -> t
(** A file as a whole. *)

val init : Lexing.lexbuf -> string -> unit
(** Puts a buffer at the start of the file of that name. *)

val curr : Lexing.lexbuf -> t
(** The place of the last token. *)

val mknoloc : 'a -> 'a loc
(** Puts a value at {!none}. *)

val mkloc : 'a -> t -> 'a loc
(** Puts a value at a place. *)
