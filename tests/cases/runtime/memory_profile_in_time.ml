(* The callback for an allocation runs before it, once for each of the blocks that are allocated together. *)

module Memprof = Gc.Memprof

let[@inline never] nested n = (n, (n, n, (n, n, n, n)))
let profile tracker = ignore (Memprof.start ~sampling_rate:1. tracker)

let () =
  let sizes = Array.make 10 0 and count = ref 0 in
  let alloc_minor (block : Memprof.allocation) =
    sizes.(!count) <- block.size;
    incr count;
    None
  in
  let tracker = { Memprof.null_tracker with alloc_minor } in
  profile tracker;
  ignore (Sys.opaque_identity (nested (Sys.opaque_identity 1)));
  let seen = !count in
  Memprof.stop ();
  Printf.printf "%d blocks: %d %d %d\n" seen sizes.(0) sizes.(1) sizes.(2)

(* An exception comes from the allocation, and the blocks that were announced before it count as dead. *)
let () =
  let dead = ref [] in
  let alloc_minor (block : Memprof.allocation) = if block.size = 2 then raise Exit else Some block.size in
  let tracker = { Memprof.null_tracker with alloc_minor; dealloc_minor = (fun size -> dead := size :: !dead) } in
  profile tracker;
  let raised = match Sys.opaque_identity (nested (Sys.opaque_identity 1)) with _ -> false | exception Exit -> true in
  Memprof.stop ();
  Gc.minor ();
  Printf.printf "%b\n" raised;
  List.iter (Printf.printf "%d is dead\n") (List.sort compare !dead)
