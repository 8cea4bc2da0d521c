(* Stores that alternate young blocks with integers fill the remembered set while nothing allocates. *)
let () =
  let slots = Array.make 50_000 None in
  Gc.minor ();
  let young = Some (Sys.opaque_identity (ref 1)) in
  for round = 1 to 21 do
    for index = 0 to Array.length slots - 1 do
      slots.(index) <- (if (round + index) land 1 = 0 then young else None)
    done
  done;
  let copy = Array.append (Array.sub slots 1 30_000) [| Some (ref 5) |] in
  Array.blit copy 29_000 slots 100 1001;
  Gc.full_major ();
  let total = Array.fold_left (fun sum slot -> match slot with Some r -> sum + !r | None -> sum) 0 in
  Printf.printf "%d %d\n" (total slots) (total copy)
