(* A suspension is a block of one field, whose tag says what the field holds: the function to run, nothing while that
   runs, or its result. Any other value stands for itself, already forced. The collector may put a result in the place
   of its suspension, so nothing here allocates between reading the tag of a finished one and reading its field. *)

type 'a t = 'a lazy_t

exception Undefined

type 'a cell = { mutable content : 'a }

let running_tag = 244
let suspended_tag = 246
let forced_tag = 250

external cell : 'a t -> 'b cell = "%identity"
external cast : 'a -> 'b = "%identity"
external tag : 'a t -> int = "caml_obj_tag" [@@noalloc]
external set_tag : 'a t -> int -> unit = "caml_obj_set_tag" [@@noalloc]
external claim : 'a t -> int = "caml_lazy_update_to_forcing" [@@noalloc]

(* Lets go of the function of a suspension that has just been claimed, so that what it captures can be collected. *)
let take (suspension : 'a t) : unit -> 'a =
  let work = (cell suspension).content in
  (cell suspension).content <- cast ();
  work

(* For a suspension that could not be claimed. Of several domains only one can, and the others raise unless the result
   is there by now. *)
let result (suspension : 'a t) : 'a =
  let state = tag suspension in
  if state = forced_tag then (cell suspension).content
  else if state = suspended_tag || state = running_tag then raise Undefined
  else cast suspension

let finish suspension result =
  (cell suspension).content <- result;
  set_tag suspension forced_tag;
  result

let[@inline never] resume suspension =
  if claim suspension <> 0 then result suspension
  else
    let work = take suspension in
    match work () with
    | result -> finish suspension result
    | exception failure ->
        (cell suspension).content <- (fun () -> raise failure);
        set_tag suspension suspended_tag;
        raise failure

let force_val suspension = if claim suspension <> 0 then result suspension else finish suspension (take suspension ())
