(* With one thread, a mutex that is held can only be held by its caller. *)

(* An object, so that comparison and hashing go by its identity. *)
type t = < held : bool ref >

let create () =
  let held = ref false in
  object method held = held end

let try_lock (m : t) =
  let was_free = not !(m#held) in
  m#held := true;
  was_free

let lock m = if not (try_lock m) then raise (Sys_error "Mutex.lock: Resource deadlock avoided")
let unlock (m : t) = if !(m#held) then m#held := false else raise (Sys_error "Mutex.unlock: Operation not permitted")

let protect m work =
  lock m;
  match work () with
  | result ->
    unlock m;
    result
  | exception e ->
    unlock m;
    raise e
