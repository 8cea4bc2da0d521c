(** Places in source files, and the reports of errors and warnings that point to them. *)

(** A ghost place belongs to a node that nobody wrote. *)
type t = Warnings.loc = { loc_start : Lexing.position; loc_end : Lexing.position; loc_ghost : bool }

type 'a loc = { txt : 'a; loc : t }

val none : t
(** No place. *)

val is_none : t -> bool
(** Whether a place equals {!none}. *)

val in_file : string -> t
(** A file as a whole. *)

val init : Lexing.lexbuf -> string -> unit
(** Puts a buffer at the start of the file of that name. *)

val curr : Lexing.lexbuf -> t
(** The place of the last token. *)

val symbol_rloc : unit -> t
(** In an action of ocamlyacc, the place of the whole rule. *)

val symbol_gloc : unit -> t
(** As {!symbol_rloc}, as a ghost. *)

val rhs_loc : int -> t
(** The place of the rule's symbol of that number. *)

val rhs_interval : int -> int -> t
(** The place from one symbol of the rule to another. *)

val get_pos_info : Lexing.position -> string * int * int
(** The file, the line and the column. *)

val mknoloc : 'a -> 'a loc
(** Puts a value at {!none}. *)

val mkloc : 'a -> t -> 'a loc
(** Puts a value at a place. *)

(** {1 The input} *)

val input_name : string ref
(** The file that is being read. *)

val input_lexbuf : Lexing.lexbuf option ref
(** Its buffer, from which reports quote. *)

val input_phrase_buffer : Buffer.t option ref
(** The phrase that a toplevel is reading, from which reports quote. *)

val echo_eof : unit -> unit
(** Prints a new line. *)

val reset : unit -> unit
(** Forgets that a report was printed, so that the next has no blank line before it. *)

(** {1 Printing places} *)

val rewrite_absolute_path : string -> string
(** Applies [BUILD_PATH_PREFIX_MAP]. *)

val rewrite_find_first_existing : string -> string option
(** The first file that exists of those that the map makes of a path. *)

val rewrite_find_all_existing_dirs : string -> string list
(** The folders that exist of those that the map makes of a path. Raises [Not_found] if it makes some and none does. *)

val absolute_path : string -> string
(** A path from the root, with no [.] or [..], after {!rewrite_absolute_path}. *)

val show_filename : string -> string
(** The name, made absolute under {!Clflags.absname}. *)

val print_filename : Format.formatter -> string -> unit
(** Prints {!show_filename}. *)

val print_loc : Format.formatter -> t -> unit
(** Prints a place as [File "a.ml", line 1, characters 4-6]. *)

val print_locs : Format.formatter -> t list -> unit
(** Prints places, with commas between them. *)

val separate_new_message : Format.formatter -> unit
(** Prints a blank line if a report came before. *)

(** The same printers, for documents. *)
module Doc : sig
  val separate_new_message : unit Format_doc.printer
  (** A blank line if a report came before. *)

  val filename : string Format_doc.printer
  (** As {!print_filename}. *)

  val quoted_filename : string Format_doc.printer
  (** As {!filename}, marked as code. *)

  val loc : t Format_doc.printer
  (** As {!print_loc}. *)

  val locs : t list Format_doc.printer
  (** As {!print_locs}. *)
end

val highlight_terminfo : Lexing.lexbuf -> Format.formatter -> t list -> unit
(** Quotes these places from a buffer. It never moves a terminal's cursor. *)

(** {1 Reports} *)

type msg = Format_doc.t loc

val msg : ?loc:t -> ('a, Format_doc.formatter, unit, msg) format4 -> 'a
(** A message, by default at {!none}. *)

type report_kind =
  | Report_error
  | Report_warning of string
  | Report_warning_as_error of string
  | Report_alert of string
  | Report_alert_as_error of string

type report = { kind : report_kind; main : msg; sub : msg list; footnote : Format_doc.t option }

(** Each function gets the whole printer, so that a copy with one replaced still works as one. *)
type report_printer = {
  pp : report_printer -> Format.formatter -> report -> unit;
  pp_report_kind : report_printer -> report -> Format.formatter -> report_kind -> unit;
  pp_main_loc : report_printer -> report -> Format.formatter -> t -> unit;
  pp_main_txt : report_printer -> report -> Format.formatter -> Format_doc.t -> unit;
  pp_submsgs : report_printer -> report -> Format.formatter -> msg list -> unit;
  pp_submsg : report_printer -> report -> Format.formatter -> msg -> unit;
  pp_submsg_loc : report_printer -> report -> Format.formatter -> t -> unit;
  pp_submsg_txt : report_printer -> report -> Format.formatter -> Format_doc.t -> unit;
}

val batch_mode_printer : report_printer
(** Prints the place, the source if it is at hand, and the message, in the form that editors read. *)

val terminfo_toplevel_printer : Lexing.lexbuf -> report_printer
(** {!batch_mode_printer}, quoting from this buffer. *)

val best_toplevel_printer : unit -> report_printer
(** {!batch_mode_printer}. *)

val default_report_printer : unit -> report_printer
(** {!batch_mode_printer}. *)

val report_printer : (unit -> report_printer) ref
(** What {!print_report} uses. *)

val print_report : Format.formatter -> report -> unit
(** Prints a report. *)

(** {1 Warnings and alerts} *)

val default_warning_reporter : t -> Warnings.t -> report option
(** The report of a warning, if it is on. *)

val warning_reporter : (t -> Warnings.t -> report option) ref
(** What {!report_warning} uses. *)

val report_warning : t -> Warnings.t -> report option
(** The report of a warning, if there is to be one. *)

val formatter_for_warnings : Format.formatter ref
(** Standard error, at the start. *)

val print_warning : t -> Format.formatter -> Warnings.t -> unit
(** Prints {!report_warning}. *)

val prerr_warning : t -> Warnings.t -> unit
(** Prints it on {!formatter_for_warnings}. *)

val default_alert_reporter : t -> Warnings.alert -> report option
(** The report of an alert, if it is on. *)

val alert_reporter : (t -> Warnings.alert -> report option) ref
(** What {!report_alert} uses. *)

val report_alert : t -> Warnings.alert -> report option
(** The report of an alert, if there is to be one. *)

val print_alert : t -> Format.formatter -> Warnings.alert -> unit
(** Prints {!report_alert}. *)

val prerr_alert : t -> Warnings.alert -> unit
(** Prints it on {!formatter_for_warnings}. *)

val alert : ?def:t -> ?use:t -> kind:string -> t -> string -> unit
(** Gives an alert with this message. *)

val deprecated : ?def:t -> ?use:t -> t -> string -> unit
(** Gives the alert [deprecated]. *)

val auto_include_alert : string -> unit
(** Says that this library's folder was searched without being named. *)

val deprecated_script_alert : string -> unit
(** Says that this program should be given a script's name with its folder or extension. *)

(** {1 Errors} *)

type error = report
type delayed_msg = unit -> Format_doc.t option

val error : ?loc:t -> ?sub:msg list -> ?footnote:delayed_msg -> string -> error
(** An error with this message. *)

val errorf : ?loc:t -> ?sub:msg list -> ?footnote:delayed_msg -> ('a, Format_doc.formatter, unit, error) format4 -> 'a
(** As {!error}, with a format. *)

val error_of_printer :
  ?loc:t -> ?sub:msg list -> ?footnote:delayed_msg -> (Format_doc.formatter -> 'a -> unit) -> 'a -> error
(** As {!error}, with a printer and its value. *)

val error_of_printer_file : (Format_doc.formatter -> 'a -> unit) -> 'a -> error
(** An error in the file {!input_name}. *)

exception Error of error

(** Stands for an error that was printed already. *)
exception Already_displayed_error

val raise_errorf :
  ?loc:t -> ?sub:msg list -> ?footnote:delayed_msg -> ('a, Format_doc.formatter, unit, 'b) format4 -> 'a
(** Raises the result of {!errorf} as {!Error}. *)

val register_error_of_exn : (exn -> error option) -> unit
(** Teaches {!error_of_exn} more exceptions. The latest function is asked first. *)

val error_of_exn : exn -> [ `Already_displayed | `Ok of error ] option
(** The report of an exception, if it has one. *)

val report_exception : Format.formatter -> exn -> unit
(** Prints the report of an exception, and raises again one that has none. *)
