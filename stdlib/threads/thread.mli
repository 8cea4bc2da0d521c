(** Threads of the system. Those of one domain take turns, and another runs while one waits. *)

type t

val create : ('a -> 'b) -> 'a -> t
(** Starts a thread in the calling domain that applies the function. *)

val self : unit -> t
(** The calling thread. *)

val id : t -> int
(** A number that no other thread ever has. *)

exception Exit
(** Ends a thread quietly, if nothing catches it. *)

val exit : unit -> unit
[@@deprecated "Raise Thread.Exit."]
(** Raises [Exit]. *)

val delay : float -> unit
(** Sleeps for this many seconds. *)

val join : t -> unit
(** Waits until a thread has ended. *)

val yield : unit -> unit
(** Gives a turn to the domain's other threads that can run. *)

val wait_timed_read : Unix.file_descr -> float -> bool
[@@deprecated "Use Unix.select."]
(** Waits up to this many seconds for input, and says if there is some. *)

val wait_timed_write : Unix.file_descr -> float -> bool
[@@deprecated "Use Unix.select."]
(** The same, for room to write. *)

val select :
  Unix.file_descr list ->
  Unix.file_descr list ->
  Unix.file_descr list ->
  float ->
  Unix.file_descr list * Unix.file_descr list * Unix.file_descr list
[@@deprecated "Use Unix.select."]
(** [Unix.select]. *)

val wait_pid : int -> int * Unix.process_status
[@@deprecated "Use Unix.waitpid."]
(** [Unix.waitpid] with no flags. *)

val sigmask : Unix.sigprocmask_command -> int list -> int list
(** Changes the signals that the calling thread blocks, and gives those that it blocked before. *)

val wait_signal : int list -> int
(** Waits for one of these signals, which must be blocked, and gives it without running its handler. *)

val default_uncaught_exception_handler : exn -> unit
(** Prints the thread's number, the exception and its backtrace to [stderr]. *)

val set_uncaught_exception_handler : (exn -> unit) -> unit
(** Sets what is done with an exception that ends any thread. *)
