(* A block of integers hashes as any other does, at each limit on the walk. *)
type t = Pair of int * int | Mixed of int * string

let () =
  List.iter (fun value -> Printf.printf "%d\n" (Hashtbl.hash value)) [ Pair (1, -2); Pair (max_int, 0); Mixed (1, "a") ];
  let sum = ref 0 in
  for size = 0 to 300 do
    let block = Array.init size (fun i -> (i * 7) - 3) in
    let with_limits meaningful total = sum := (!sum * 31) + Hashtbl.seeded_hash_param meaningful total size block in
    let limits = [ 0; 1; size - 1; size; size + 1; size + 2; 1000 ] in
    List.iter (fun meaningful -> List.iter (with_limits meaningful) limits) limits
  done;
  Printf.printf "%d\n" !sum
