put main.ml 'let () = Printexc.record_backtrace true' \
  'let[@inline never] origin () = if Sys.opaque_identity true then raise Not_found' \
  'let[@inline never] middle () =' \
  '  try Fun.protect origin ~finally:(fun () -> try raise Exit with Exit -> ()) with Exit -> ()' \
  'let () = try middle () with Not_found -> Printexc.print_backtrace stdout'
pannier run main.ml | sed -n '1s/ in file.*//p'
