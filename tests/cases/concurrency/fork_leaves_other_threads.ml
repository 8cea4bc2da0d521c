(* The child of a fork has one thread, though others were running, waiting, and holding a channel. *)
let () =
  let reading, writing = Unix.pipe () in
  let input = Unix.in_channel_of_descr reading and stop = ref false in
  let reader = Thread.create (fun () -> print_endline (input_line input)) () in
  let spinner = Thread.create (fun () -> while not !stop do () done) () in
  Thread.delay 0.01;
  match Unix.fork () with
  | 0 ->
    Gc.full_major ();
    close_in input;
    Thread.join (Thread.create print_endline "a thread of the child");
    exit 3
  | child ->
    (match Unix.waitpid [] child with _, WEXITED code -> Printf.printf "exit %d\n%!" code | _ -> ());
    ignore (Unix.write_substring writing "read by the parent\n" 0 19);
    stop := true;
    List.iter Thread.join [ reader; spinner ];
    Domain.join (Domain.spawn ignore);
    try ignore (Unix.fork ()) with Failure _ -> print_endline "no fork after a domain"
