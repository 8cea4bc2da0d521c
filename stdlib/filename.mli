(** Paths, as Unix writes them. *)

val current_dir_name : string
(** ["."]. *)

val parent_dir_name : string
(** [".."]. *)

val dir_sep : string
(** ["/"]. *)

val concat : string -> string -> string
(** The path of a name within a directory. *)

val is_relative : string -> bool
(** Whether it does not start at the root. *)

val is_implicit : string -> bool
(** Whether it is relative, and starts with neither [./] nor [../]. *)

val check_suffix : string -> string -> bool
(** Whether it ends with a suffix. *)

val chop_suffix : string -> string -> string
(** Removes a suffix; raises [Invalid_argument] if it is absent. *)

val chop_suffix_opt : suffix:string -> string -> string option
(** Removes a suffix, if it is present. *)

val extension : string -> string
(** The last part of the name from a dot, or the empty string. *)

val remove_extension : string -> string
(** Removes the [extension]. *)

val chop_extension : string -> string
(** Like [remove_extension], but raises [Invalid_argument] if there is none. *)

val basename : string -> string
(** The last name in a path. *)

val dirname : string -> string
(** The directory that holds the [basename]. *)

val null : string
(** The file that discards what is written to it. *)

val temp_file : ?temp_dir:string -> string -> string -> string
(** Creates an empty file with a fresh name, between a prefix and a suffix. *)

val open_temp_file :
  ?mode:open_flag list -> ?perms:int -> ?temp_dir:string -> string -> string -> string * out_channel
(** Like [temp_file], and opens the file for writing. *)

val temp_dir : ?temp_dir:string -> ?perms:int -> string -> string -> string
(** Like [temp_file], for a directory. *)

val get_temp_dir_name : unit -> string
(** Where temporary files go: at first [TMPDIR], or else [/tmp]. *)

val set_temp_dir_name : string -> unit
(** Chooses where temporary files go. *)

val quote : string -> string
(** A string as one word of a shell command. *)

val quote_command :
  string -> ?stdin:string -> ?stdout:string -> ?stderr:string -> string list -> string
(** A shell command that runs a program, with these redirections and arguments. *)
