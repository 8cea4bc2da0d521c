(* A handler sees the last value that a local reference was given, wherever the exception comes from. *)

type pair = { mutable low : float; mutable high : float }
type _ Effect.t += Pause : unit Effect.t

let[@inline never] fail_at limit n = if n = limit then raise Exit else if n = limit + 100 then raise Not_found

let nested limit =
  let trail = ref [] and wide = ref 0L and range = { low = 0.; high = 0. } in
  (try
     for i = 1 to 300 do
       trail := string_of_int i :: !trail;
       (try
          wide := Int64.add !wide 3L;
          range.high <- float i;
          Effect.perform Pause;
          fail_at limit i;
          range.low <- range.low -. 1.
        with Exit -> trail := "inner" :: !trail; wide := Int64.neg !wide);
       if i mod 50 = 0 then Gc.minor ()
     done
   with Not_found -> trail := "outer" :: !trail);
  Printf.printf "%d %s %Ld %g %g\n" (List.length !trail) (List.hd !trail) !wide range.low range.high

let until_out_of_bounds a =
  let i = ref 0 and sum = ref 0. in
  match while true do sum := !sum +. a.(!i); incr i done with
  | () -> assert false
  | exception Invalid_argument _ -> Printf.printf "%d %g\n" !i !sum

let retries () =
  let left = ref 5 and seen = ref "" in
  while !left > 0 do
    try decr left; seen := !seen ^ "a"; ignore (1 / (!left land 1)); seen := !seen ^ "b" with Division_by_zero -> ()
  done;
  print_endline !seen

let () =
  List.iter (fun limit -> try nested limit with effect Pause, k -> Gc.minor (); Effect.Deep.continue k ()) [ 7; 250; 999 ];
  until_out_of_bounds [| 1.; 2.; 4. |];
  retries ()
