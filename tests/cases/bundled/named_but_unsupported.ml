(* A program may name what pannier cannot do. Only calling it fails, and the exception says why. *)
type Runtime_events.User.tag += Tick

let attempt action = try action () with error -> print_endline (Printexc.to_string error)

let () =
  let tick = Runtime_events.(User.register "tick" Tick Type.int) in
  Runtime_events.User.write tick 1;
  print_endline (Runtime_events.User.name tick ^ " " ^ Runtime_events.runtime_phase_name EV_MAJOR_SWEEP);
  attempt Runtime_events.start;
  attempt (fun () -> Dynlink.loadfile (Dynlink.adapt_filename "plugin.cmo"))
