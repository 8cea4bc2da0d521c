type t = { id : int; lock : Mutex.t; ended : Condition.t; mutable has_ended : bool }

external start : (unit -> unit) -> unit = "caml_thread_start"
external yield : unit -> unit = "caml_thread_yield"
external descriptor : unit -> t option = "caml_thread_descriptor" [@@noalloc]
external set_descriptor : t option -> unit = "caml_thread_set_descriptor" [@@noalloc]

exception Exit

let next_id = Atomic.make 0

let fresh () =
  { id = Atomic.fetch_and_add next_id 1; lock = Mutex.create (); ended = Condition.create (); has_ended = false }

(* It has no poll, so no exception of a signal handler can keep it from its end. *)
let[@inline] announce_end thread =
  Mutex.lock thread.lock;
  thread.has_ended <- true;
  Condition.broadcast thread.ended;
  Mutex.unlock thread.lock

(* The first thread of a domain, or one that C made, gets its descriptor when it first asks. *)
let self () =
  match descriptor () with
  | Some thread -> thread
  | None ->
    let thread = fresh () in
    set_descriptor (Some thread);
    thread

(* The program's first thread is number 0. *)
let () = ignore (self ())
let id thread = thread.id
let exit () = raise Exit

let report heading e backtrace =
  prerr_string ("Thread " ^ string_of_int (self ()).id ^ heading ^ Printexc.to_string e ^ "\n");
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

let create work x =
  let thread = fresh () in
  start (fun () ->
      set_descriptor (Some thread);
      (try ignore (work x) with Exit -> () | e -> handle_uncaught e);
      announce_end thread);
  thread

let join thread =
  Mutex.protect thread.lock (fun () ->
      while not thread.has_ended do
        Condition.wait thread.ended thread.lock
      done)

let delay = Unix.sleepf
let select = Unix.select
let wait_timed_read fd timeout = select [ fd ] [] [] timeout <> ([], [], [])
let wait_timed_write fd timeout = select [] [ fd ] [] timeout <> ([], [], [])
let wait_pid pid = Unix.waitpid [] pid
let sigmask = Unix.sigprocmask
let wait_signal = Unix__processes.wait_for_signal
