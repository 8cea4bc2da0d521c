(* A large heap gets its memory from a thread of the runtime, which must change no value and take no signal. *)
let received = ref 0

let grow rows count =
  for n = 1 to count do
    rows := Array.init 100 (fun column -> if column land 1 = 0 then n else 0) :: !rows;
    if n mod 100 = 0 then Unix.kill (Unix.getpid ()) Sys.sigusr1
  done

let total rows = List.fold_left (Array.fold_left ( + )) 0 !rows

let () =
  Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> incr received));
  ignore (Unix.sigprocmask SIG_BLOCK [ Sys.sigusr1 ]);
  let rows = ref [] in
  grow rows 200_000;
  Printf.printf "%d, with %d signals\n%!" (total rows) !received;
  if Unix.fork () = 0 then (grow rows 30_000; Printf.printf "%d in the child\n" (total rows); exit 0);
  ignore (Unix.wait ());
  ignore (Unix.sigprocmask SIG_UNBLOCK [ Sys.sigusr1 ]);
  Gc.compact ();
  grow rows 99;
  Printf.printf "%d, with %d signal\n" (total rows) !received
