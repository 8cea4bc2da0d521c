(* The child of a fork has only the thread that made it, so the others count as ended there. *)
let () =
  let gate = Semaphore.Binary.make false in
  let waiter = Thread.create Semaphore.Binary.acquire gate in
  Thread.yield ();
  match Unix.fork () with
  | 0 ->
    Thread.join waiter;
    print_endline "joined in the child"
  | child ->
    ignore (Unix.waitpid [] child);
    Semaphore.Binary.release gate;
    Thread.join waiter;
    print_endline "joined in the parent"
