external start_visitor : unit -> unit = "start_visitor"

let () =
  let channel = Event.new_channel () in
  Callback.register "visit" (fun () ->
      Event.sync (Event.send channel (Thread.self ()));
      Thread.delay 0.02;
      print_endline "visited");
  start_visitor ();
  Thread.join (Event.sync (Event.receive channel));
  print_endline "joined"
