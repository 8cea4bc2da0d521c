(** The variable [BUILD_PATH_PREFIX_MAP] of reproducible builds: pairs [target=source] between colons. *)

type path = string
type path_prefix = string
type error_message = string
type pair = { target : path_prefix; source : path_prefix }

(** An empty item is [None]. The last pair counts most. *)
type map = pair option list

val encode_prefix : path_prefix -> string
(** Escapes [%], [=] and [:]. *)

val decode_prefix : string -> (path_prefix, error_message) result
(** The converse of {!encode_prefix}. *)

val encode_pair : pair -> string
(** [target=source] *)

val decode_pair : string -> (pair, error_message) result
(** The converse of {!encode_pair}. *)

val encode_map : map -> string
(** A value for the variable. *)

val decode_map : string -> (map, error_message) result
(** The converse of {!encode_map}. *)

val rewrite_all : map -> path -> path list
(** What each pair whose source begins the path makes of it, from the last pair. *)

val rewrite_first : map -> path -> path option
(** The first of {!rewrite_all}. *)

val rewrite : map -> path -> path
(** As {!rewrite_first}, or else the path. *)
