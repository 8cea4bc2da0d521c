(** Effects, and handlers that may resume the computation that performed one. *)

type 'a t = 'a eff = ..
(** Effects, by the type of their answer. *)

exception Unhandled : 'a t -> exn
(** Raised by [perform] when no handler has a case for the effect. *)

exception Continuation_already_resumed
(** A continuation can be resumed only once. *)

external perform : 'a t -> 'a = "%perform"
(** Passes an effect to the innermost handler that has a case for it, and gives its answer. *)

(** Handlers that stay in place when a computation resumes. *)
module Deep : sig
  type nonrec ('a, 'b) continuation = ('a, 'b) continuation
  (** A computation that waits for an ['a], and with its handler gives a ['b]. *)

  val continue : ('a, 'b) continuation -> 'a -> 'b
  (** Resumes a computation with the answer to its effect. *)

  val discontinue : ('a, 'b) continuation -> exn -> 'b
  (** Resumes a computation by raising an exception where it performed its effect. *)

  val discontinue_with_backtrace : ('a, 'b) continuation -> exn -> Printexc.raw_backtrace -> 'b
  (** The same, with the backtrace that the exception has so far. *)

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'b) continuation -> 'b) option;
  }
  (** What to do with a result, an exception and an effect. [None] leaves an effect to the next handler. *)

  val match_with : ('c -> 'a) -> 'c -> ('a, 'b) handler -> 'b
  (** Applies a function under a handler. *)

  type 'a effect_handler = { effc : 'b. 'b t -> (('b, 'a) continuation -> 'a) option }
  (** A handler that lets results and exceptions pass. *)

  val try_with : ('b -> 'a) -> 'b -> 'a effect_handler -> 'a
  (** Applies a function under such a handler. *)

  external get_callstack : ('a, 'b) continuation -> int -> Printexc.raw_backtrace = "caml_get_continuation_callstack"
  (** Up to this many of the calls that a computation is in, innermost first. *)
end

(** Handlers that handle one effect. *)
module Shallow : sig
  type ('a, 'b) continuation
  (** A computation without a handler, which waits for an ['a] and gives a ['b]. *)

  val fiber : ('a -> 'b) -> ('a, 'b) continuation
  (** A computation that has not started, and waits for the function's argument. *)

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'a) continuation -> 'b) option;
  }
  (** What to do with a result, an exception and an effect. [None] leaves an effect to the next handler. *)

  val continue_with : ('c, 'a) continuation -> 'c -> ('a, 'b) handler -> 'b
  (** Resumes a computation with a value, under a handler. *)

  val discontinue_with : ('c, 'a) continuation -> exn -> ('a, 'b) handler -> 'b
  (** Resumes a computation by raising an exception in it, under a handler. *)

  val discontinue_with_backtrace : ('a, 'b) continuation -> exn -> Printexc.raw_backtrace -> ('b, 'c) handler -> 'c
  (** The same, with the backtrace that the exception has so far. *)

  external get_callstack : ('a, 'b) continuation -> int -> Printexc.raw_backtrace = "caml_get_continuation_callstack"
  (** Up to this many of the calls that a computation is in, innermost first. *)
end
