(* The environment, processes and signals. *)

open Unix__kernel
open Unix__files

external environ : unit -> address = "caml_unix_environ" [@@noalloc]
external setenv : string -> string -> (int[@untagged]) -> (int32[@unboxed]) = "setenv" "setenv" [@@noalloc]

let environment () = exclusively (fun () -> vector_at text_at (environ ()))
let unsafe_environment = environment
let getenv = Sys.getenv
let unsafe_getenv = getenv

let putenv name value =
  let checked = c_string ~error:EINVAL "putenv" in
  exclusively (fun () -> if setenv (checked name) (checked value) 1 < 0l then fail_with_errno ~on:name "putenv")

(* Signals *)

external system_signal : int -> int = "caml_unix_system_signal" [@@noalloc]
external ocaml_signal : int -> int = "caml_unix_ocaml_signal" [@@noalloc]

type sigprocmask_command = SIG_SETMASK | SIG_BLOCK | SIG_UNBLOCK

let signal_set_size = 128

let signal_set signals =
  let set = zeroes signal_set_size in
  let add bit = Bytes.set_int64_le set 0 (Int64.logor (Bytes.get_int64_le set 0) (Int64.shift_left 1L bit)) in
  List.map (fun signal -> system_signal signal - 1) signals |> List.iter (fun bit -> if bit >= 0 && bit < 64 then add bit);
  buffer set

let signals_of fill =
  let set = zeroes signal_set_size in
  fill (buffer set);
  let member bit = Int64.logand (Bytes.get_int64_le set 0) (Int64.shift_left 1L bit) <> 0L in
  List.init 64 Fun.id |> List.filter member |> List.rev_map (fun bit -> ocaml_signal (bit + 1))

let kill pid signal = run "kill" [| int pid; int (system_signal signal) |]

let sigprocmask command signals =
  let how = match command with SIG_BLOCK -> 0 | SIG_UNBLOCK -> 1 | SIG_SETMASK -> 2 in
  signals_of (fun previous -> run "sigprocmask" [| int how; signal_set signals; previous |])

let sigpending () = signals_of (fun pending -> run "sigpending" [| pending |])
let sigsuspend signals = try run "sigsuspend" [| signal_set signals |] with Unix_error (EINTR, _, _) -> ()
let pause () = sigsuspend (sigprocmask SIG_BLOCK [])

let rec wait_for_signal signals =
  match call ~via:"sigwaitinfo" "Thread.wait_signal" [| signal_set signals; int 0 |] with
  | signal -> ocaml_signal signal
  | exception Unix_error (EINTR, _, _) -> wait_for_signal signals

(* Processes *)

type process_status = WEXITED of int | WSIGNALED of int | WSTOPPED of int
type wait_flag = WNOHANG | WUNTRACED

external exec : search:bool -> string -> string array -> string array -> int = "caml_unix_exec"
external spawn : string -> string array -> string array -> file_descr array -> int = "caml_unix_try_spawn"
external c_fork : unit -> int = "caml_unix_try_fork"
external _exit : int -> 'a = "caml_unix_exit"
external getpid : unit -> int = "caml_unix_getpid" [@@noalloc]
external getppid : unit -> int = "caml_unix_getppid" [@@noalloc]
external c_nice : (int[@untagged]) -> (int32[@unboxed]) = "nice" "nice" [@@noalloc]

external c_getpriority : (int[@untagged]) -> (int[@untagged]) -> (int32[@unboxed]) = "getpriority" "getpriority"
[@@noalloc]

let launch name start program arguments environment =
  let words = Array.map (c_string ~error:EINVAL name) in
  checked ~on:program name (start (c_string name program) (words arguments) (words environment))

let replace name ~search program arguments environment =
  ignore (launch name (exec ~search) program arguments environment);
  fail ~on:program name EINVAL

let execve program = replace "execve" ~search:false program
let execvpe program = replace "execvpe" ~search:true program
let execv program arguments = replace "execv" ~search:false program arguments (environment ())
let execvp program arguments = replace "execvp" ~search:true program arguments (environment ())
let fork () = checked "fork" (c_fork ())
let setsid () = call "setsid" [||]

let nice change =
  let priority () = Int32.to_int (c_getpriority 0 0) in
  let before = priority () in
  if c_nice change = -1l && change < 0 && priority () = before && before > -20 then fail "nice" EPERM else priority ()

let wait_for name options pid =
  let status = zeroes 4 and options = flags (function WNOHANG -> 1 | WUNTRACED -> 2) options in
  let pid = call ~via:"waitpid" name [| int pid; buffer status; int options |] in
  let detail = Bytes.get_uint8 status 1 in
  match Bytes.get_uint8 status 0 land 0x7f with
  | 0 -> (pid, WEXITED detail)
  | 0x7f -> (pid, WSTOPPED (ocaml_signal detail))
  | signal -> (pid, WSIGNALED (ocaml_signal signal))

let wait () = wait_for "wait" [] (-1)
let waitpid options pid = wait_for "waitpid" options pid
let rec reap pid = try snd (waitpid [] pid) with Unix_error (EINTR, _, _) -> reap pid

(* Each descriptor is copied above the standard three, so that putting one in place cannot overwrite another. *)
let create_process_env program arguments environment input output errors =
  let copies = ref [] in
  let copy standard fd =
    if fd <> standard then copies := control "create_process" fd 1030 (int 3) :: !copies;
    if fd <> standard then List.hd !copies else fd
  in
  Fun.protect ~finally:(fun () -> List.iter close !copies) @@ fun () ->
  let fds = Array.mapi copy [| input; output; errors |] in
  let start program words variables = spawn program words variables fds in
  launch "create_process" start program arguments environment

let create_process program arguments = create_process_env program arguments (environment ())
let shell start command = start "/bin/sh" [| "/bin/sh"; "-c"; command |]
let system command = reap (shell create_process command stdin stdout stderr)

(* Processes behind channels. Each is known by its first channel. *)

let children : (Obj.t * int) list ref = ref []

let child name channel =
  match List.assq_opt (Obj.repr channel) !children with Some pid -> pid | None -> fail name EBADF

(* Starts a process whose standard descriptors are pipes where [piped] says so, and gives our end of each. *)
let open_with ~piped program arguments environment channels first =
  let connect standard =
    if not (List.mem standard piped) then (standard, standard)
    else
      let reading, writing = pipe ~cloexec:true () in
      if standard = stdin then (reading, writing) else (writing, reading)
  in
  let theirs, ours = Array.split (Array.init 3 connect) in
  let close_all fds = List.iter (fun standard -> close fds.(standard)) piped in
  match create_process_env program arguments environment theirs.(0) theirs.(1) theirs.(2) with
  | pid ->
      close_all theirs;
      let channels = channels ours in
      exclusively (fun () -> children := (Obj.repr (first channels), pid) :: !children);
      channels
  | exception error ->
      close_all theirs;
      close_all ours;
      raise error

let to_input fds = out_channel_of_descr fds.(stdin)
let from_output fds = in_channel_of_descr fds.(stdout)
let open_process_args_in program words = open_with ~piped:[ stdout ] program words (environment ()) from_output Fun.id
let open_process_args_out program words = open_with ~piped:[ stdin ] program words (environment ()) to_input Fun.id

let open_process_args program words =
  open_with ~piped:[ stdin; stdout ] program words (environment ()) (fun fds -> (from_output fds, to_input fds)) fst

let open_process_args_full program words environment =
  let channels fds = (from_output fds, to_input fds, in_channel_of_descr fds.(stderr)) in
  open_with ~piped:[ stdin; stdout; stderr ] program words environment channels (fun (output, _, _) -> output)

let open_process_in = shell open_process_args_in
let open_process_out = shell open_process_args_out
let open_process = shell open_process_args
let open_process_full = shell open_process_args_full
let process_in_pid output = child "process_in_pid" output
let process_out_pid input = child "process_out_pid" input
let process_pid (output, _) = child "process_pid" output
let process_full_pid (output, _, _) = child "process_full_pid" output

let finish name first ~reading ~writing =
  let pid = child name first in
  exclusively (fun () -> children := List.remove_assq (Obj.repr first) !children);
  List.iter close_in reading;
  List.iter close_out_noerr writing;
  reap pid

let close_process_in output = finish "close_process_in" output ~reading:[ output ] ~writing:[]
let close_process_out input = finish "close_process_out" input ~reading:[] ~writing:[ input ]
let close_process (output, input) = finish "close_process" output ~reading:[ output ] ~writing:[ input ]

let close_process_full (output, input, errors) =
  finish "close_process_full" output ~reading:[ output; errors ] ~writing:[ input ]
