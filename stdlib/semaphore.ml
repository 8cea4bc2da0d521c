module Counting = struct
  type t = { lock : Mutex.t; released : Condition.t; mutable permits : int }

  let make permits =
    if permits < 0 then invalid_arg "Semaphore.Counting.init: wrong initial value";
    { lock = Mutex.create (); released = Condition.create (); permits }

  let get_value s = s.permits

  let release_with next s =
    Mutex.protect s.lock (fun () ->
        s.permits <- next s.permits;
        Condition.signal s.released)

  let release s =
    release_with (fun n -> if n = max_int then raise (Sys_error "Semaphore.Counting.release: overflow") else n + 1) s

  let take s =
    let available = s.permits > 0 in
    if available then s.permits <- s.permits - 1;
    available

  let try_acquire s = Mutex.protect s.lock (fun () -> take s)

  let acquire s =
    Mutex.protect s.lock (fun () ->
        while not (take s) do
          Condition.wait s.released s.lock
        done)
end

module Binary = struct
  include Counting

  let make available = make (if available then 1 else 0)
  let release s = release_with (fun _ -> 1) s
end
