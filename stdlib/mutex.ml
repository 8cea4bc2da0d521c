type t

external create : unit -> t = "caml_ml_mutex_new"
external lock : t -> unit = "caml_ml_mutex_lock"
external try_lock : t -> bool = "caml_ml_mutex_try_lock" [@@noalloc]
external unlock : t -> unit = "caml_ml_mutex_unlock"

(* Nothing polls between the lock and the handler, where the exception of a signal handler would leave it held. *)
let[@inline never] protect m work =
  lock m;
  match work () with
  | result ->
    unlock m;
    result
  | exception e ->
    unlock m;
    raise e
