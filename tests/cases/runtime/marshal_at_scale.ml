let () =
  let message = Marshal.to_string (String.make 1_000_000 'x') [] in
  for _ = 1 to 400 do ignore (Sys.opaque_identity (Some (Marshal.from_string message 0 : string))) done;
  Printf.printf "garbage is collected: %b\n" ((Gc.quick_stat ()).top_heap_words < 16_000_000)

let () =
  let pattern () = Str.regexp {|^\(ab\)*\b|} in
  let copy : Str.regexp = Marshal.from_string (Marshal.to_string (pattern ()) []) 0 in
  Printf.printf "a pattern is plain data: %b %b\n" (copy = pattern ()) (Str.string_match copy "abab" 0)
