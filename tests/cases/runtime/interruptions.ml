(* Finalisers and alarms interrupt allocating code, and may raise there. *)
exception Finalised of int

let[@inline never] watch n = Gc.finalise (fun r -> raise (Finalised !r)) (ref n)

let () =
  let kept = ref [] and sum = ref 0. in
  (try
     watch 7;
     while true do
       kept := if List.compare_length_with !kept 3 > 0 then [] else Array.make 5000 !sum :: !kept;
       sum := !sum +. 1.
     done
   with Finalised n -> Printf.printf "finalised %d, %b\n" n (!sum > 0.));
  let cycles = ref 0 in
  let alarm = Gc.create_alarm (fun () -> incr cycles) in
  Gc.full_major ();
  Gc.delete_alarm alarm;
  Printf.printf "alarm %b\n" (!cycles > 0);
  let gone = ref false in
  Gc.finalise_last (fun () -> gone := true) (Sys.opaque_identity (ref 0));
  Gc.full_major ();
  Printf.printf "gone %b\n" !gone;
  try Gc.finalise ignore 3 with Invalid_argument message -> print_endline message
