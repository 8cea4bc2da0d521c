(* A timer's exception ends each kind of computation that neither allocates nor returns. *)
exception Late

let rec ping n = if n < 0 then 0 else (pong [@inlined never]) (n lxor 1)
and[@inline never] pong n = if n < 0 then 1 else ping (n lxor 2)

let knot = ref (fun (n : int) -> n)
let () = knot := fun n -> !knot n
let rec ring = 1 :: 2 :: ring

let counted () =
  let cells = Sys.opaque_identity (Array.make 8 1) and sum = ref 0 in
  for i = 0 to max_int do sum := !sum + cells.(i land 7) done;
  !sum

let nested () =
  let sum = ref 0 in
  for _ = 0 to max_int do for j = 1 to 4 do sum := !sum + j done done;
  !sum

let rec retry n = match if n >= 0 then raise_notrace Exit with () -> n | exception Exit -> retry n

let () =
  Sys.set_signal Sys.sigalrm (Signal_handle (fun _ -> Gc.compact (); raise Late));
  [ ("mutual", fun () -> ping 0); ("unknown", fun () -> !knot 0); ("list", fun () -> List.length ring);
    ("counted", counted); ("nested", nested); ("handler", fun () -> retry 0) ]
  |> List.iter (fun (name, work) ->
         try
           ignore (Unix.setitimer ITIMER_REAL { it_value = 0.01; it_interval = 0. });
           print_int (work ())
         with Late -> print_endline name)
