(* Every word is sampled, so each block of a telling size is seen once, and followed to its end. *)
let events = ref []
let note kind size = events := (kind, size) :: !events
let allocated kind (sample : Gc.Memprof.allocation) =
  if sample.size < 50 then None else (note kind sample.size; assert (sample.n_samples = sample.size + 1); Some sample.size)

let tracker =
  { Gc.Memprof.alloc_minor = allocated "young"; alloc_major = allocated "old";
    promote = (fun size -> note "promoted" size; Some size);
    dealloc_minor = note "died"; dealloc_major = note "died" }

let kept = ref [||]
let[@inline never] work () = kept := Array.make 51 0; ignore (Sys.opaque_identity (Array.make 1_000 0))

let report () =
  List.iter (fun (kind, size) -> Printf.printf "%s %d; " kind size) (List.sort compare !events);
  print_newline ();
  events := []

let () =
  let profile = Gc.Memprof.start ~sampling_rate:1. tracker in
  work ();
  Gc.Memprof.stop ();
  Gc.full_major ();
  report ();
  kept := [||];
  Gc.full_major ();
  report ();
  Gc.Memprof.discard profile;
  let samples = ref 0 in
  let count (sample : Gc.Memprof.allocation) = samples := !samples + sample.n_samples; None in
  ignore (Gc.Memprof.start ~sampling_rate:0.01 { Gc.Memprof.null_tracker with alloc_minor = count });
  for i = 1 to 1_000_000 do ignore (Sys.opaque_identity (i, i)) done;
  Gc.Memprof.stop ();
  Printf.printf "%b\n" (abs (!samples - 30_000) < 1_500)
