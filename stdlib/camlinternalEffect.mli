(** What the compiler calls for a [match] or [try] with [effect] cases. *)

val handle : (unit -> 'a) -> ('a -> 'b) -> (exn -> 'b) -> (Obj.t -> Obj.t -> (unit -> 'b) -> 'b) -> 'b
(** Runs a body under its value, exception and effect cases. The last take the effect, its continuation, and a function
    to tail-call if no case matches. *)
