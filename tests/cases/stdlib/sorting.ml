(* Each sort's result on equal keys, and the comparisons that it makes. *)

let seed = ref 1

let draw bound =
  seed := ((!seed * 1103515245) + 12345) land 0x7FFFFFFF;
  (!seed lsr 8) mod bound

let rounds = 40

let () =
  for round = 0 to rounds do
    let items = List.init (round mod 41) (fun i -> (draw 9, i)) and calls = ref 0 in
    let cmp (a, i) (b, j) =
      calls := ((!calls * 31) + (i * 64) + j) land 0xFFFFFF;
      compare a b
    in
    let report sorted =
      Printf.printf " %06x/%06x" !calls (List.fold_left (fun h (_, i) -> ((h * 31) + i) land 0xFFFFFF) 0 sorted);
      calls := 0
    in
    let in_place sort =
      let a = Array.of_list items in
      sort cmp a;
      report (Array.to_list a)
    in
    Printf.printf "%2d" (List.length items);
    report (List.sort cmp items);
    report (List.sort_uniq cmp items);
    in_place Array.sort;
    in_place Array.stable_sort;
    print_newline ()
  done
