(** The name of effect handlers, which pannier does not support. A program may declare effects, but
    it can neither perform nor handle one. *)

type _ t = ..
(** Effects, by the type of their answer. *)

val perform : 'a t -> 'a
[@@alert unsupported "pannier has no effect handlers."]
(** Would pass an effect to the innermost handler. *)

(** Handlers that stay in place when a computation resumes. *)
module Deep : sig end
[@@alert unsupported "pannier has no effect handlers."]

(** Handlers that handle one effect. *)
module Shallow : sig end
[@@alert unsupported "pannier has no effect handlers."]
