type t

external start : (unit -> unit) -> t = "caml_thread_new"
external self : unit -> t = "caml_thread_self" [@@noalloc]
external id : t -> int = "caml_thread_id" [@@noalloc]
external join : t -> unit = "caml_thread_join"
external yield : unit -> unit = "caml_thread_yield"

exception Exit

let exit () = raise Exit

let report heading e backtrace =
  prerr_string ("Thread " ^ string_of_int (id (self ())) ^ heading ^ Printexc.to_string e ^ "\n");
  Printexc.print_raw_backtrace stderr backtrace;
  flush stderr

let killed = " killed on uncaught exception "
let default_uncaught_exception_handler e = report killed e (Printexc.get_raw_backtrace ())
let handler = ref default_uncaught_exception_handler
let set_uncaught_exception_handler f = handler := f

let handle_uncaught e =
  let backtrace = Printexc.get_raw_backtrace () in
  try !handler e with
  | Exit -> ()
  | second ->
    let second_backtrace = Printexc.get_raw_backtrace () in
    report killed e backtrace;
    report " uncaught exception handler raised " second second_backtrace

let create work x = start (fun () -> try ignore (work x) with Exit -> () | e -> handle_uncaught e)
let delay = Unix.sleepf
let select = Unix.select
let wait_timed_read fd timeout = select [ fd ] [] [] timeout <> ([], [], [])
let wait_timed_write fd timeout = select [] [ fd ] [] timeout <> ([], [], [])
let wait_pid pid = Unix.waitpid [] pid
let sigmask = Unix.sigprocmask
let wait_signal = Unix__processes.wait_for_signal
