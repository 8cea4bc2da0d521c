(* Two arrays of 16 MB are alive at a time, so the heap has no need of more than seven. *)
let () =
  let current = ref (Array.make 2_000_000 0) and most = ref 0 in
  for _ = 1 to 40 do
    current := Array.map succ !current;
    most := max !most (Gc.quick_stat ()).heap_words
  done;
  Printf.printf "%d %b\n" !current.(0) (!most < 15_000_000)
