(** The directives of OCaml's toplevel. Those that would evaluate or load code raise [Failure]. *)

val dir_quit : unit -> unit
(** Exits. *)

val dir_cd : string -> unit
(** Changes the working folder. *)

val dir_directory : string -> unit
(** Puts a folder first in [Load_path]. *)

val dir_remove_directory : string -> unit
(** Takes a folder out of [Load_path]. *)

val dir_load : Format.formatter -> string -> unit
(** Raises [Failure]. *)

val dir_use : Format.formatter -> string -> unit
(** Raises [Failure]. *)

val dir_install_printer : Format.formatter -> Longident.t -> unit
(** Raises [Failure]. *)

val dir_remove_printer : Format.formatter -> Longident.t -> unit
(** Raises [Failure]. *)

val load_file : Format.formatter -> string -> bool
(** Raises [Failure]. *)
