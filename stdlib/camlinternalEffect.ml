(* The runtime's [fibers.rs] has the design, and knows the order of the fields of these two records. *)

exception Unhandled : 'a eff -> exn
exception Continuation_already_resumed

type frames

(* The runtime adds a third field, the fiber on whose behalf this one performed its effect. *)
type fiber = { frames : frames; cases : Obj.t } [@@warning "-69"]
type ('a, 'b) cases = { on_value : 'a -> 'b; on_exception : exn -> 'b; on_effect : 'c. 'c eff -> fiber -> 'b }

external switch : int -> Obj.t = "caml_fiber_switch" [@@noalloc]
external register : string -> 'a -> unit = "caml_register_named_value"
external restore_backtrace : exn -> Printexc.raw_backtrace -> unit = "caml_restore_raw_backtrace"
external cast : 'a -> 'b = "%identity"

(* Programs know both exceptions as those of [Effect]. *)
let () =
  let unhandled = Obj.repr [%extension_constructor Unhandled] in
  Obj.set_field unhandled 0 (Obj.repr "Stdlib.Effect.Unhandled");
  Obj.set_field (Obj.repr Continuation_already_resumed) 0 (Obj.repr "Stdlib.Effect.Continuation_already_resumed");
  register "Effect.Unhandled" unhandled;
  register "Effect.Continuation_already_resumed" Continuation_already_resumed;
  Printexc.register_printer (function
    | Unhandled e -> Some ("Stdlib.Effect.Unhandled(" ^ Printexc.string_of_extension_constructor (Obj.repr e) ^ ")")
    | _ -> None)

let start_switch = switch 0
let perform_switch = switch 1
let resume_switch = switch 2
let raise_switch = switch 3
let[@inline] start cases f x = cast start_switch cases f x
let[@inline] perform e = cast perform_switch e ()
let[@inline] cases_of fiber = cast fiber.cases
let[@inline] resume cases fiber x = cast resume_switch cases (fiber : fiber) x

let resume_raising ?backtrace cases fiber e =
  (match backtrace with Some backtrace -> restore_backtrace e backtrace | None -> ());
  cast raise_switch cases (fiber : fiber) e

(* This frame lasts only until the answer comes, so forwarding leaves nothing behind. *)
let forward e fiber =
  match cast perform_switch e fiber with
  | x -> resume (cases_of fiber) fiber x
  | exception e -> resume_raising ~backtrace:(Printexc.get_raw_backtrace ()) (cases_of fiber) fiber e

let[@inline] handle body on_value on_exception on_effect =
  let on_effect e fiber = on_effect (Obj.repr e) (Obj.repr fiber) (fun () -> forward e fiber) in
  start { on_value; on_exception; on_effect } body ()
