(* At every collection a root holds a new block that is too large for one slice of marking. *)
let () =
  let last = ref [||] in
  for round = 1 to 60 do last := Array.make 400_000 round done;
  Printf.printf "%d %b\n" !last.(0) ((Gc.quick_stat ()).major_collections > 1)
