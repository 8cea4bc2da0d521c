let stop = ref false
let soon () =
  stop := false;
  ignore (Unix.setitimer ITIMER_REAL { it_interval = 0.; it_value = 0.01 })

let[@inline never] rec spin kept turns = if !stop then kept else spin kept (turns + 1)

let[@inline never] bounded kept =
  let turns = ref 0 and weight = ref 0. in
  while (not !stop) && !turns < max_int do
    incr turns;
    weight := !weight +. 1.
  done;
  if !weight = float !turns then kept else []

let () =
  Sys.set_signal Sys.sigalrm (Signal_handle (fun _ -> Gc.full_major (); stop := true));
  soon ();
  while not !stop do () done;
  print_endline "while";
  soon ();
  print_endline (String.concat " " (spin (List.init 3 string_of_int) 0));
  soon ();
  print_endline (String.concat " " (bounded (List.init 2 string_of_int)));
  Sys.set_signal Sys.sigalrm (Signal_handle (fun _ -> raise Exit));
  let sum = ref 0 and kept = List.init 4 string_of_int in
  try
    soon ();
    while true do
      for i = 1 to 100 do sum := !sum + i done
    done
  with Exit -> print_endline (String.concat " " kept)
