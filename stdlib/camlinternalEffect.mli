(** Fibers, for [Effect] and for the code that the compiler makes of [effect] cases. *)

exception Unhandled : 'a eff -> exn
exception Continuation_already_resumed

type fiber
(** A suspended computation, which is what both kinds of continuation are. *)

type ('a, 'b) cases = { on_value : 'a -> 'b; on_exception : exn -> 'b; on_effect : 'c. 'c eff -> fiber -> 'b }
(** A handler. *)

val start : ('a, 'b) cases -> ('c -> 'a) -> 'c -> 'b
(** Applies a function in a new fiber. *)

val perform : 'a eff -> 'a
(** Suspends the innermost fiber, and passes it to its handler. *)

val cases_of : fiber -> ('a, 'b) cases
(** The handler under which a fiber was suspended. *)

val resume : ('a, 'b) cases -> fiber -> 'c -> 'b
(** Gives a fiber the answer to its effect, under this handler. *)

val resume_raising : ?backtrace:Printexc.raw_backtrace -> ('a, 'b) cases -> fiber -> exn -> 'b
(** The same, with an exception in place of an answer. *)

val forward : 'a eff -> fiber -> 'b
(** Performs an effect on behalf of a fiber whose own handler has no case for it. *)

val handle : (unit -> 'a) -> ('a -> 'b) -> (exn -> 'b) -> (Obj.t -> Obj.t -> (unit -> 'b) -> 'b) -> 'b
(** Runs a body under its value, exception and effect cases. The last take the effect, its continuation, and a function
    to tail-call if no case matches. *)
