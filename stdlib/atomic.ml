type !'a t

external make : 'a -> 'a t = "%makemutable"
external get : 'a t -> 'a = "%atomic_load"
external exchange : 'a t -> 'a -> 'a = "%atomic_exchange"
external compare_and_set : 'a t -> 'a -> 'a -> bool = "%atomic_cas"
external fetch_and_add : int t -> int -> int = "%atomic_fetch_add"
external block : int -> int -> 'a t = "caml_obj_block"

let set cell x = ignore (exchange cell x)
let incr cell = ignore (fetch_and_add cell 1)
let decr cell = ignore (fetch_and_add cell (-1))

(* With its header, the block is as long as two cache lines, which processors fetch together. *)
let make_contended x =
  let cell = block 0 15 in
  set cell x;
  cell
