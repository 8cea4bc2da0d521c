open CamlinternalEffect

type 'a t = 'a eff = ..

exception Unhandled = Unhandled
exception Continuation_already_resumed = Continuation_already_resumed

external perform : 'a t -> 'a = "%perform"
external cast : 'a -> 'b = "%identity"

module Deep = struct
  type nonrec ('a, 'b) continuation = ('a, 'b) continuation

  let[@inline] continue k x = resume (cases_of (cast k)) (cast k) x
  let discontinue k e = resume_raising (cases_of (cast k)) (cast k) e
  let discontinue_with_backtrace k e backtrace = resume_raising ~backtrace (cases_of (cast k)) (cast k) e

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'b) continuation -> 'b) option;
  }

  let match_with f x { retc; exnc; effc } =
    let on_effect e fiber = match effc e with Some case -> case (cast fiber) | None -> forward e fiber in
    start { on_value = retc; on_exception = exnc; on_effect } f x

  type 'a effect_handler = { effc : 'b. 'b t -> (('b, 'a) continuation -> 'a) option }

  let try_with f x { effc } = match_with f x { retc = (fun result -> result); exnc = raise; effc }

  external get_callstack : ('a, 'b) continuation -> int -> Printexc.raw_backtrace = "caml_get_continuation_callstack"
end

module Shallow = struct
  type ('a, 'b) continuation = fiber

  (* The new fiber asks for its argument at once, by an effect that only this handler sees. *)
  let fiber f =
    let cases = { on_value = (fun _ -> assert false); on_exception = raise; on_effect = (fun _ fiber -> fiber) } in
    start cases (fun () -> f (perform (cast ()))) ()

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'a) continuation -> 'b) option;
  }

  let cases { retc; exnc; effc } =
    let on_effect e fiber = match effc e with Some case -> case fiber | None -> forward e fiber in
    { on_value = retc; on_exception = exnc; on_effect }

  let continue_with k x handler = resume (cases handler) k x
  let discontinue_with k e handler = resume_raising (cases handler) k e
  let discontinue_with_backtrace k e backtrace handler = resume_raising ~backtrace (cases handler) k e

  external get_callstack : ('a, 'b) continuation -> int -> Printexc.raw_backtrace = "caml_get_continuation_callstack"
end
