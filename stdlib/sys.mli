(** The process and its operating system. An operation that the system refuses raises
    [Sys_error]. *)

external argv : string array = "%sys_argv"
(** The program's name and arguments. *)

val executable_name : string
(** The path of the running program. *)

external file_exists : string -> bool = "caml_sys_file_exists"
(** Whether a path names something. *)

external is_directory : string -> bool = "caml_sys_is_directory"
(** Whether a path names a directory. *)

external is_regular_file : string -> bool = "caml_sys_is_regular_file"
(** Whether a path names a plain file. *)

external remove : string -> unit = "caml_sys_remove"
(** Deletes a file. *)

external rename : string -> string -> unit = "caml_sys_rename"
(** Moves a file or directory, replacing what is at the target. *)

external getenv : string -> string = "caml_sys_getenv"
(** An environment variable's value; raises [Not_found]. *)

val getenv_opt : string -> string option
(** An environment variable's value, if it is set. *)

external command : string -> int = "caml_sys_system_command"
(** Runs a shell command, and gives its exit code. *)

external time : unit -> (float [@unboxed]) = "caml_sys_time" "caml_sys_time_unboxed" [@@noalloc]
(** The seconds of processor time used so far. *)

external chdir : string -> unit = "caml_sys_chdir"
(** Changes the working directory. *)

external mkdir : string -> int -> unit = "caml_sys_mkdir"
(** Creates a directory with these permissions. *)

external rmdir : string -> unit = "caml_sys_rmdir"
(** Deletes an empty directory. *)

external getcwd : unit -> string = "caml_sys_getcwd"
(** The working directory. *)

external readdir : string -> string array = "caml_sys_read_directory"
(** The names in a directory, other than [.] and [..], in no set order. *)

val interactive : bool ref
(** False, since there is no interactive toplevel. *)

val os_type : string
(** ["Unix"]. *)

type backend_type = Native | Bytecode | Other of string
(** How a program is run. *)

val backend_type : backend_type
(** [Native]. *)

val unix : bool
(** Whether [os_type] is ["Unix"]. *)

val win32 : bool
(** Whether [os_type] is ["Win32"]. *)

val cygwin : bool
(** Whether [os_type] is ["Cygwin"]. *)

val word_size : int
(** The bits in a machine word. *)

val int_size : int
(** The bits in an [int]. *)

val big_endian : bool
(** Whether the most significant byte comes first in memory. *)

val max_string_length : int
(** The greatest length of a string. *)

val max_array_length : int
(** The greatest length of an array. *)

val max_floatarray_length : int
(** The greatest length of a [floatarray]. *)

external runtime_variant : unit -> string = "caml_runtime_variant"
(** The empty string, since there is one runtime. *)

external runtime_parameters : unit -> string = "caml_runtime_parameters"
(** The runtime's settings, in the syntax of [OCAMLRUNPARAM]. *)

external poll_actions : unit -> unit = "%poll"
(** Runs the pending signal handlers and finalisers. *)

(** {1 Signals} *)

type signal_behavior = Signal_default | Signal_ignore | Signal_handle of (int -> unit)
(** What happens when a signal arrives. *)

external signal : int -> signal_behavior -> signal_behavior = "caml_install_signal_handler"
(** Sets a signal's behaviour, and gives the previous one. *)

val set_signal : int -> signal_behavior -> unit
(** Sets a signal's behaviour. *)

val sigabrt : int
(** The program aborted. *)

val sigalrm : int
(** A timer ran out. *)

val sigfpe : int
(** An arithmetic fault. *)

val sighup : int
(** The terminal hung up. *)

val sigill : int
(** An illegal instruction. *)

val sigint : int
(** The user interrupted. *)

val sigkill : int
(** An order to end, which cannot be handled. *)

val sigpipe : int
(** A pipe has no reader. *)

val sigquit : int
(** The user asked to quit. *)

val sigsegv : int
(** An invalid access to memory. *)

val sigterm : int
(** A request to end. *)

val sigusr1 : int
(** The first signal for programs' own use. *)

val sigusr2 : int
(** The second signal for programs' own use. *)

val sigchld : int
(** A child process changed state. *)

val sigcont : int
(** The process continues. *)

val sigstop : int
(** An order to pause, which cannot be handled. *)

val sigtstp : int
(** The user asked to pause. *)

val sigttin : int
(** A background process read the terminal. *)

val sigttou : int
(** A background process wrote to the terminal. *)

val sigvtalrm : int
(** A timer of processor time ran out. *)

val sigprof : int
(** A profiling timer ran out. *)

val sigbus : int
(** A bus error. *)

val sigpoll : int
(** A descriptor is ready. *)

val sigsys : int
(** An invalid system call. *)

val sigtrap : int
(** A breakpoint. *)

val sigurg : int
(** Urgent data is on a socket. *)

val sigxcpu : int
(** The limit on processor time was passed. *)

val sigxfsz : int
(** The limit on file size was passed. *)

exception Break
(** The user interrupted, under [catch_break true]. *)

val catch_break : bool -> unit
(** Chooses whether an interrupt raises [Break] or ends the program. *)

(** {1 The language's version} *)

val ocaml_version : string
(** The version of OCaml that is implemented. *)

val development_version : bool
(** False. *)

type extra_prefix = Plus | Tilde
type extra_info = extra_prefix * string
type ocaml_release_info = { major : int; minor : int; patchlevel : int; extra : extra_info option }

val ocaml_release : ocaml_release_info
(** [ocaml_version], in parts. *)

val enable_runtime_warnings : bool -> unit
(** Records a wish for warnings from the runtime, which has none to give. *)

val runtime_warnings_enabled : unit -> bool
(** What [enable_runtime_warnings] last recorded. *)

external opaque_identity : 'a -> 'a = "%opaque"
(** Gives its argument, in a way that the optimiser cannot see through. *)

(** Types that are immediate on 64-bit targets only. *)
module Immediate64 : sig
  module type Non_immediate = sig
    type t
  end

  module type Immediate = sig
    type t [@@immediate]
  end

  module Make (Immediate : Immediate) (Non_immediate : Non_immediate) : sig
    type t [@@immediate64]
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    val repr : t repr
    (** Which of the two types [t] is. *)
  end
end
