(* Old blocks are moved between old holders while the heap is being marked, by each way of storing one. *)
type holder = { mutable item : int ref list }

let size = 20_000
let fresh n = [ ref n ]
let records = Array.init size (fun n -> { item = fresh n })
let array = Array.init size (fun n -> fresh (size + n))
let atomics = Array.init size (fun n -> Atomic.make (fresh ((2 * size) + n)))
let key = ref ()
let garbage = Array.make 5_000 []

let () =
  let ephemerons = Array.init 100 (fun n -> Obj.Ephemeron.create 1) in
  ephemerons |> Array.iteri (fun n e -> Obj.Ephemeron.(set_key e 0 (Obj.repr key); set_data e (Obj.repr (fresh ((3 * size) + n)))));
  for step = 1 to 400_000 do
    let a = step * 7919 mod size and b = step * 104_729 mod size and e = ephemerons.(step mod 100) in
    let held = records.(a).item in
    records.(a).item <- array.(b);
    Array.blit [| Atomic.exchange atomics.(a) (Obj.obj (Option.get (Obj.Ephemeron.get_data e))) |] 0 array b 1;
    Obj.Ephemeron.set_data e (Obj.repr held);
    garbage.(step mod 5_000) <- [ step; step ]
  done;
  let all =
    Array.concat
      [ Array.map (fun r -> r.item) records; array; Array.map Atomic.get atomics;
        Array.map (fun e -> Obj.obj (Option.get (Obj.Ephemeron.get_data e))) ephemerons ]
  in
  let numbers = List.sort compare (List.concat_map (List.map ( ! )) (Array.to_list all)) in
  Printf.printf "%b %b\n" (numbers = List.init ((3 * size) + 100) Fun.id) ((Gc.quick_stat ()).major_collections > 0);
  ignore (Sys.opaque_identity key)
