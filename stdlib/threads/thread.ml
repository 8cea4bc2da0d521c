type t

external start : (unit -> unit) -> t = "caml_thread_new"
external self : unit -> t = "caml_thread_self" [@@noalloc]
external id : t -> int = "caml_thread_id" [@@noalloc]
external join : t -> unit = "caml_thread_join"
external yield : unit -> unit = "caml_thread_yield"

exception Exit

let exit () = raise Exit



let create work x = start (fun () -> try ignore (work x) with Exit -> () | e -> handle_uncaught e)

