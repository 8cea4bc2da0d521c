external descriptor : out_channel -> int = "descriptor"
external write_directly : out_channel -> int = "write_directly"
external read_directly : in_channel -> string = "read_directly"
external fail_while_locked : out_channel -> unit = "fail_while_locked"
external would_block : unit -> unit = "would_block"
external digest : string -> Digest.t = "digest"
external minor_words : unit -> int = "minor_words"
external minor_collections : unit -> int = "minor_collections" [@@noalloc]
external domain_id : unit -> int = "domain_id" [@@noalloc]
external is_latest : exn -> bool = "is_latest" [@@noalloc]
external forget_backtrace : unit -> unit = "forget_backtrace" [@@noalloc]

let show_failure f x = try f x with e -> print_endline (Printexc.to_string e)

let () =
  Printf.printf "%d %d\n" (descriptor stdout) (descriptor stderr);
  let file, out = Filename.open_temp_file "channel" "" in
  output_string out "first\n";
  Printf.printf "%d\n" (write_directly out);
  close_out out;
  let input = open_in file in
  print_endline (input_line input);
  print_endline (read_directly input);
  print_endline (In_channel.input_all input);
  Sys.remove file;
  show_failure fail_while_locked stdout;
  show_failure would_block ()

let () =
  let text = String.init 200 Char.chr in
  Printf.printf "digest %b\n" (digest text = Digest.string text);
  let before = minor_words () in
  ignore (Sys.opaque_identity (Array.make 99 0));
  Printf.printf "%d words\n" (minor_words () - before);
  Gc.minor ();
  let counted = minor_collections () in
  Printf.printf "collections %b\n" (counted = (Gc.quick_stat ()).minor_collections);
  Printf.printf "domains %d %d\n" (domain_id ()) (Domain.join (Domain.spawn domain_id))

let () =
  Printexc.record_backtrace true;
  try Sys.opaque_identity failwith "here"
  with e ->
    let length () = Printexc.raw_backtrace_length (Printexc.get_raw_backtrace ()) in
    let was_latest = is_latest e and before = length () in
    forget_backtrace ();
    let after = length () in
    Printf.printf "backtrace %b %b %d\n" was_latest (before > 0) after
