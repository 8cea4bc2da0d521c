(** What compiled code calls to force a lazy value. *)

type 'a t = 'a lazy_t

(** Raised when a suspension forces itself. *)
exception Undefined

(** Runs a suspension that has no result yet, and keeps its result or its exception. *)
val resume : 'a t -> 'a

(** Like [Lazy.force], but an exception is not kept: forcing again raises [Undefined]. *)
val force_val : 'a t -> 'a
