(** OCaml's interface to loading code into a running program. pannier links whole programs, so nothing can be loaded. *)

val is_native : bool
(** Always [true]. *)

val loadfile : string -> unit
(** Raises [Error (Cannot_open_dynamic_library _)]. *)

val loadfile_private : string -> unit
(** As [loadfile]. *)

val adapt_filename : string -> string
(** Replaces a file's extension with [.cmxs]. *)

val set_allowed_units : string list -> unit
(** Restricts loaded code, and so does nothing. *)

val allow_only : string list -> unit
(** As [set_allowed_units]. *)

val prohibit : string list -> unit
(** As [set_allowed_units]. *)

val main_program_units : unit -> string list
(** Raises [Failure]: a program keeps no list of its units. *)

val public_dynamically_loaded_units : unit -> string list
(** Always empty. *)

val all_units : unit -> string list
(** As [main_program_units]. *)

val allow_unsafe_modules : bool -> unit
(** As [set_allowed_units]. *)

type linking_error = private
  | Undefined_global of string
  | Unavailable_primitive of string
  | Uninitialized_global of string

type error = private
  | Not_a_bytecode_file of string
  | Inconsistent_import of string
  | Unavailable_unit of string
  | Unsafe_file
  | Linking_error of string * linking_error
  | Corrupted_interface of string
  | Cannot_open_dynamic_library of exn
  | Library's_module_initializers_failed of exn
  | Inconsistent_implementation of string
  | Module_already_loaded of string
  | Private_library_cannot_implement_interface of string

exception Error of error

val error_message : error -> string
(** Says what went wrong. *)

val unsafe_get_global_value : bytecode_or_asm_symbol:string -> Obj.t option
(** Raises [Failure]: a unit has no block to find. *)
