type backend_type = Native | Bytecode | Other of string
type signal_behavior = Signal_default | Signal_ignore | Signal_handle of (int -> unit)
type extra_prefix = Plus | Tilde
type extra_info = extra_prefix * string
type ocaml_release_info = { major : int; minor : int; patchlevel : int; extra : extra_info option }

exception Break

external argv : string array = "%sys_argv"
external file_exists : string -> bool = "caml_sys_file_exists"
external is_directory : string -> bool = "caml_sys_is_directory"
external is_regular_file : string -> bool = "caml_sys_is_regular_file"
external remove : string -> unit = "caml_sys_remove"
external rename : string -> string -> unit = "caml_sys_rename"
external getenv : string -> string = "caml_sys_getenv"
external command : string -> int = "caml_sys_system_command"
external time : unit -> (float [@unboxed]) = "caml_sys_time" "caml_sys_time_unboxed" [@@noalloc]
external chdir : string -> unit = "caml_sys_chdir"
external mkdir : string -> int -> unit = "caml_sys_mkdir"
external rmdir : string -> unit = "caml_sys_rmdir"
external getcwd : unit -> string = "caml_sys_getcwd"
external readdir : string -> string array = "caml_sys_read_directory"
external runtime_variant : unit -> string = "caml_runtime_variant"
external runtime_parameters : unit -> string = "caml_runtime_parameters"
external poll_actions : unit -> unit = "%poll"
external signal : int -> signal_behavior -> signal_behavior = "caml_install_signal_handler"
external opaque_identity : 'a -> 'a = "%opaque"
external find_executable : unit -> string = "caml_sys_executable_name"

let executable_name = find_executable ()
let getenv_opt name = match getenv name with value -> Some value | exception Not_found -> None
let interactive = ref false
let os_type = "Unix"
let backend_type = Native
let unix = true
let win32 = false
let cygwin = false
let word_size = 64
let int_size = 63
let big_endian = false
let max_array_length = 0x3F_FFFF_FFFF_FFFF
let max_floatarray_length = max_array_length
let max_string_length = 0x1FF_FFFF_FFFF_FFF7

(* The runtime turns these negative numbers into the system's. *)
let sigabrt = -1
let sigalrm = -2
let sigfpe = -3
let sighup = -4
let sigill = -5
let sigint = -6
let sigkill = -7
let sigpipe = -8
let sigquit = -9
let sigsegv = -10
let sigterm = -11
let sigusr1 = -12
let sigusr2 = -13
let sigchld = -14
let sigcont = -15
let sigstop = -16
let sigtstp = -17
let sigttin = -18
let sigttou = -19
let sigvtalrm = -20
let sigprof = -21
let sigbus = -22
let sigpoll = -23
let sigsys = -24
let sigtrap = -25
let sigurg = -26
let sigxcpu = -27
let sigxfsz = -28
let set_signal number behavior = ignore (signal number behavior)

let catch_break enabled =
  set_signal sigint (if enabled then Signal_handle (fun _ -> raise Break) else Signal_default)

let ocaml_version = "5.3.0"
let ocaml_release = { major = 5; minor = 3; patchlevel = 0; extra = None }
let development_version = false

external enable_runtime_warnings : bool -> unit = "caml_ml_enable_runtime_warnings"
external runtime_warnings_enabled : unit -> bool = "caml_ml_runtime_warnings_enabled"

module Immediate64 = struct
  module type Non_immediate = sig
    type t
  end

  module type Immediate = sig
    type t [@@immediate]
  end

  module Make (Immediate : Immediate) (Non_immediate : Non_immediate) = struct
    type t = Immediate.t
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    let repr : t repr = Immediate
  end
end
