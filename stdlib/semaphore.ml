module Counting = struct
  type t = { identity : Condition.t; mutable permits : int }

  let make permits =
    if permits < 0 then invalid_arg "Semaphore.Counting.init: wrong initial value";
    { identity = Condition.create (); permits }

  let get_value s = s.permits

  let release s =
    if s.permits = max_int then raise (Sys_error "Semaphore.Counting.release: overflow");
    s.permits <- s.permits + 1

  let try_acquire s =
    let available = s.permits > 0 in
    if available then s.permits <- s.permits - 1;
    available

  let acquire s =
    if not (try_acquire s) then raise (Sys_error "Semaphore.acquire: no other thread exists to release it")
end

module Binary = struct
  include Counting

  let make available = make (if available then 1 else 0)
  let release s = s.permits <- 1
end
