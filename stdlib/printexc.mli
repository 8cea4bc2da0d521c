(** Exceptions and backtraces as text. *)

type t = exn = ..

val to_string : exn -> string
(** Words an exception, through the registered printers if one applies. *)

val to_string_default : exn -> string
(** Words an exception, without the registered printers. *)

val print : ('a -> 'b) -> 'a -> 'b
(** Applies a function; an exception is reported on [stderr] and raised again. *)

val catch : ('a -> 'b) -> 'a -> 'b
[@@deprecated "The runtime reports uncaught exceptions, so this is not needed."]
(** Applies a function; an exception is reported, and ends the program with code 2. *)

val print_backtrace : out_channel -> unit
(** Writes the backtrace of the latest exception. *)

val get_backtrace : unit -> string
(** The backtrace of the latest exception. *)

val record_backtrace : bool -> unit
(** Starts or stops the recording of backtraces. *)

val backtrace_status : unit -> bool
(** Whether backtraces are recorded. *)

val register_printer : (exn -> string option) -> unit
(** Adds a way to word exceptions; the latest is tried first. *)

val use_printers : exn -> string option
(** The first answer of the registered printers. *)

type raw_backtrace
(** A backtrace whose places have not been looked up. *)

type raw_backtrace_entry = private int
(** One frame of a raw backtrace. *)

val raw_backtrace_entries : raw_backtrace -> raw_backtrace_entry array
(** The frames, the innermost first. *)

val get_raw_backtrace : unit -> raw_backtrace
(** The backtrace of the latest exception. *)

val print_raw_backtrace : out_channel -> raw_backtrace -> unit
(** Writes a backtrace, a line for each frame. *)

val raw_backtrace_to_string : raw_backtrace -> string
(** What [print_raw_backtrace] writes. *)

external raise_with_backtrace : exn -> raw_backtrace -> 'a = "%raise_with_backtrace"
(** Raises an exception as if it had already come this way. *)

external get_callstack : int -> raw_backtrace = "caml_get_current_callstack"
(** At most this many of the calls in progress. *)

val default_uncaught_exception_handler : exn -> raw_backtrace -> unit
(** Reports an exception and its backtrace on [stderr]. *)

val set_uncaught_exception_handler : (exn -> raw_backtrace -> unit) -> unit
(** Chooses what runs, after the [at_exit] actions, when an exception ends the program. *)

type backtrace_slot
(** A frame whose place has been looked up. *)

val backtrace_slots : raw_backtrace -> backtrace_slot array option
(** The frames, unless none has a known place. *)

val backtrace_slots_of_raw_entry : raw_backtrace_entry -> backtrace_slot array option
(** [backtrace_slots] for one entry. *)

type location = {
  filename : string;
  line_number : int;
  start_char : int;
  end_char : int;  (** Counted from the start of the first line. *)
  end_line : int;
  end_col : int;
}
(** A place in a source file. *)

(** What is known about a frame. *)
module Slot : sig
  type t = backtrace_slot

  val is_raise : t -> bool
  (** Whether it is a raise, and not a call. *)

  val is_inline : t -> bool
  (** Whether it is a call that was inlined. *)

  val location : t -> location option
  (** Its place, if known. *)

  val name : t -> string option
  (** Its function's name, if known. *)

  val format : int -> t -> string option
  (** Its line in a backtrace, given its index there. *)
end

type raw_backtrace_slot
(** A frame whose place has not been looked up. *)

val raw_backtrace_length : raw_backtrace -> int
(** The number of frames. *)

val get_raw_backtrace_slot : raw_backtrace -> int -> raw_backtrace_slot
(** The frame at an index; raises [Invalid_argument] if there is none. *)

val convert_raw_backtrace_slot : raw_backtrace_slot -> backtrace_slot
(** Looks up a frame's place. *)

val get_raw_backtrace_next_slot : raw_backtrace_slot -> raw_backtrace_slot option
(** The call that was replaced by the inlined code in which a slot lies, if it lies in any. *)

val exn_slot_id : exn -> int
(** A number that identifies an exception's constructor. *)

val exn_slot_name : exn -> string
(** The path of an exception's constructor. *)

val string_of_extension_constructor : Obj.t -> string
(** Words a value of any extensible type as an exception would be. *)
