(* Files: buffering across large writes, seeking, and errors. *)

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n" name text
  | exception e -> Printf.printf "%s raises %s\n" name (Printexc.to_string e)

let () =
  let dir = Filename.temp_dir "channels" "" in
  Sys.chdir dir;
  let long = String.make 70_000 'x' in
  Out_channel.with_open_bin "f" (fun oc ->
      output_binary_int oc (-2);
      output_value oc [ long ];
      Printf.fprintf oc "%s\n\nlast" long;
      Printf.printf "%d " (pos_out oc);
      seek_out oc 0;
      output_byte oc 0x17f);
  let ic = open_in_bin "f" in
  Printf.printf "%d " (input_binary_int ic);
  Printf.printf "%b " (input_value ic = [ long ]);
  Printf.printf "%d %d " (pos_in ic) (in_channel_length ic);
  List.iter (fun line -> Printf.printf "%d " (String.length line)) (In_channel.input_lines ic);
  seek_in ic (in_channel_length ic - 3);
  print_endline (In_channel.input_all ic);
  attempt "at the end" (fun () -> input_line ic);
  seek_in ic 0;
  assert (Digest.channel ic (-1) = Digest.string (In_channel.with_open_bin "f" In_channel.input_all));
  close_in ic;
  close_in ic;
  attempt "closed" (fun () -> input_line ic);
  attempt "missing" (fun () -> Digest.file "absent");
  attempt "exclusive" (fun () -> close_out (open_out_gen [ Open_creat; Open_excl ] 0o600 "f"); "opened");
  Sys.rename "f" "g";
  Array.iter print_endline (Sys.readdir ".");
  Printf.printf "%b %b %d\n" (Sys.is_regular_file "g") (Sys.file_exists "f") (Sys.command "exit 3");
  Sys.remove "g";
  Sys.rmdir dir;
  at_exit (fun () -> print_string "second");
  at_exit (fun () -> print_string "first ")
