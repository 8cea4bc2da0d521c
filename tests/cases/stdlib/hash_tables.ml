(* Hash values, and the order of a table's bindings as it changes. *)

let seed = ref 1

let draw bound =
  seed := ((!seed * 1103515245) + 12345) land 0x7FFFFFFF;
  (!seed lsr 8) mod bound

let rounds = 12
let digest t = Hashtbl.fold (fun k v h -> ((h * 31) + (k * 7) + v) land 0xFFFFFF) t 0

let () =
  let show x = Printf.printf "%d " (Hashtbl.hash x) in
  List.iter show [ 0; -1; max_int; min_int; 1 lsl 32 ];
  List.iter show [ ""; "a"; "abcd"; "abcdefghi" ];
  List.iter show [ 0.; -0.; nan; 1.5 ];
  show (1l, -1L, 5n, Nativeint.min_int);
  show [| 1.; 2. |];
  show (List.init 30 Fun.id);
  show (Some (Ok [ `A; `B "x" ]), [||], lazy 3);
  show Not_found;
  Printf.printf "%d %d\n" (Hashtbl.seeded_hash 7 "x") (Hashtbl.hash_param 2 3 [ [ 1; 2 ]; [ 3 ] ])

let () =
  for round = 1 to rounds do
    let t = Hashtbl.create (draw 40) in
    for step = 1 to 40 * (round mod 13) do
      let key = draw 200 in
      match draw 5 with
      | 0 -> Hashtbl.remove t key
      | 1 -> Hashtbl.replace t key step
      | _ -> Hashtbl.add t key step
    done;
    let copy = Hashtbl.copy t and stats = Hashtbl.stats t in
    Hashtbl.filter_map_inplace (fun k v -> if k mod 3 = 0 then None else Some (v + 1)) copy;
    Printf.printf "%d %d %d %06x %06x %06x %06x %d" (Hashtbl.length copy) stats.num_buckets stats.max_bucket_length
      (digest t) (digest copy) (digest (Hashtbl.rebuild t)) (digest (Hashtbl.of_seq (Hashtbl.to_seq t)))
      (List.fold_left ( - ) 0 (Hashtbl.find_all t 7));
    Hashtbl.iter (fun k v -> if k < 200 then Hashtbl.add t (k + 200) v) t;
    Printf.printf " %06x %s" (digest t) (Digest.to_hex (Digest.string (Marshal.to_string t [])));
    Hashtbl.reset t;
    Printf.printf " %d\n" (Hashtbl.stats t).num_buckets
  done
