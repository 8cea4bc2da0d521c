let show name f = print_endline (name ^ ": " ^ try f () with e -> Printexc.to_string e)
let attempt name f = show name (fun () -> ignore (f ()); "ok")
let send fd text = ignore (Unix.write_substring fd text 0 (String.length text))

let () =
  show "half a line" (fun () ->
      let r, w = Unix.pipe () in
      Unix.set_nonblock r;
      let input = Unix.in_channel_of_descr r in
      send w "abc";
      (try ignore (input_line input) with Sys_blocked_io -> ());
      send w "def\n";
      input_line input);
  show "lines around the buffer's size" (fun () ->
      let lines = List.map (fun n -> String.make n 'x') [ 0; 65535; 65536; 3; 65537; 200_000; 65536 ] in
      Out_channel.with_open_bin "lines" (fun out -> output_string out (String.concat "\n" lines));
      string_of_bool (In_channel.with_open_bin "lines" In_channel.input_lines = lines));
  attempt "closing a broken pipe" (fun () ->
      Sys.set_signal Sys.sigpipe Signal_ignore;
      let r, w = Unix.pipe () in
      Unix.close r;
      let output = Unix.out_channel_of_descr w in
      output_string output "x";
      (try flush output with Sys_error _ -> ());
      close_out output);
  let signalled wait () =
    Sys.set_signal Sys.sigalrm (Signal_handle (fun _ -> raise Exit));
    ignore (Unix.setitimer ITIMER_REAL { it_interval = 0.; it_value = 0.005 });
    for i = 1 to 100_000_000 do ignore (Sys.opaque_identity i) done;
    wait ()
  in
  let silent, _ = Unix.pipe () and byte = Bytes.create 1 in
  let channel = Unix.in_channel_of_descr silent in
  attempt "a signal before a read" (signalled (fun () -> Unix.read silent byte 0 1));
  attempt "a signal before input" (signalled (fun () -> input_char channel));
  attempt "a channel on a folder" (fun () -> Unix.in_channel_of_descr (Unix.openfile "." [ O_RDONLY ] 0));
  attempt "a sleep that is overdue" (fun () -> Unix.sleepf (-0.001));
  attempt "an empty write out of range" (fun () -> Unix.single_write Unix.stdout Bytes.empty 5 0)
