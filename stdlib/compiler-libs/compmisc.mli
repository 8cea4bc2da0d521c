(** What a tool does as it starts. *)

val read_clflags_from_env : unit -> unit
(** Reads [OCAML_COLOR] and [OCAML_ERROR_STYLE] into those of [Clflags] that are not set. *)

val set_from_env : 'a option ref -> 'a Clflags.env_reader -> unit
(** Does so for one setting. A bad value gives warning 46. *)

val init_path : ?auto_include:Load_path.auto_include_callback -> ?dir:string -> unit -> unit
(** Sets [Load_path] from [dir], [Clflags] and [Config.standard_library]. *)

val auto_include : Load_path.auto_include_callback
(** Finds nothing. *)

val initial_env : unit -> Env.t
(** Raises [Failure]: programs have no type checker. *)

val with_ppf_dump : file_prefix:string -> (Format.formatter -> 'a) -> 'a
(** Gives a function the formatter for dumps, which is that of standard error. *)
