(** OCaml's interface to its toplevel. pannier has none, so a phrase can describe a bundled module and do no more. *)

type input = Stdin | File of string | String of string

val initialize_toplevel_env : unit -> unit
(** Does nothing: the bundled modules are always known. *)

val toplevel_env : Env.t ref
(** It stays empty. *)

val parse_toplevel_phrase : (Lexing.lexbuf -> Parsetree.toplevel_phrase) ref
(** At the start, [Parse.toplevel_phrase]. *)

val parse_use_file : (Lexing.lexbuf -> Parsetree.toplevel_phrase list) ref
(** At the start, [Parse.use_file]. *)

val preprocess_phrase : Format.formatter -> Parsetree.toplevel_phrase -> Parsetree.toplevel_phrase
(** Applies the rewriters of [Clflags.all_ppx]. *)

val execute_phrase : bool -> Format.formatter -> Parsetree.toplevel_phrase -> bool
(** Performs [include M], [#show M] or [#show_module M] for a bundled module, or a directive of {!add_directive}. The
    flag says whether [include] prints its items. Raises [Failure] for any other phrase. *)

(** {1 Directives} *)

type directive_fun =
  | Directive_none of (unit -> unit)
  | Directive_string of (string -> unit)
  | Directive_int of (int -> unit)
  | Directive_ident of (Longident.t -> unit)
  | Directive_bool of (bool -> unit)

type directive_info = { section : string; doc : string }

val add_directive : string -> directive_fun -> directive_info -> unit
(** Defines a directive, or replaces one. *)

val get_directive : string -> directive_fun option
(** The directive of this name. *)

val get_directive_info : string -> directive_info option
(** Its description. *)

val all_directive_names : unit -> string list
(** The names of those that were added. *)

val directive_table : (string, directive_fun) Hashtbl.t
(** What {!get_directive} reads. *)

val directive_info_table : (string, directive_info) Hashtbl.t
(** What {!get_directive_info} reads. *)

(** {1 Printing} *)

val print_location : Format.formatter -> Location.t -> unit
(** As [Location.print_loc]. *)

val print_error : Format.formatter -> Location.error -> unit
(** As [Location.print_report]. *)

val print_warning : Location.t -> Format.formatter -> Warnings.t -> unit
(** As [Location.print_warning]. *)

val input_name : string ref
(** The same reference as [Location.input_name]. *)

val max_printer_depth : int ref
(** Nothing reads it. *)

val max_printer_steps : int ref
(** Nothing reads it. *)

val toplevel_startup_hook : (unit -> unit) ref
(** Nothing calls it. *)

(** {1 Evaluation}

    Each of these raises [Failure]. *)

val loop : Format.formatter -> unit
(** Would read and evaluate phrases. *)

val run_script : Format.formatter -> input -> string array -> bool
(** Would run a script with these arguments. *)

val use_input : Format.formatter -> input -> bool
(** Would evaluate phrases, and print their results. *)

val use_silently : Format.formatter -> input -> bool
(** Would evaluate phrases. *)

val use_file : Format.formatter -> string -> bool
(** Would evaluate a source. *)

val load_file : Format.formatter -> string -> bool
(** Would load bytecode. *)

val getvalue : string -> Obj.t
(** Would give the value of a name. *)

val setvalue : string -> Obj.t -> unit
(** Would set the value of a name. *)
