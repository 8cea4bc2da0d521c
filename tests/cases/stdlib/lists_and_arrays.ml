(* What the functions of List, Array and Float.Array give, and the order in which they call back. *)

let seen x =
  Printf.printf "%d " x;
  x

let ints list = print_endline ("-> " ^ String.concat "," (List.map string_of_int list))
let int n = ints [ n ]
let bool b = int (Bool.to_int b)
let option o = ints (Option.to_list o)
let odd x = seen x mod 2 = 1
let half x = if odd x then None else Some (x / 2)
let add x y = seen x + y
let same x y = seen x = y

let () =
  let open List in
  let l = [ 3; 1; 4; 1; 5 ] and m = [ 2; 7; 4; 8; 2 ] in
  ints (init 3 seen @ map seen l @ mapi add l @ rev_map seen l);
  ints (concat [ map2 add l m; rev_map2 add l m; filter odd l; filteri same m; filter_map half l ]);
  ints (concat_map (fun x -> [ seen x; 0 ]) l);
  ints [ fold_left add 0 l; fold_right add l 0; fold_left2 (fun a x y -> a + add x y) 0 l m ];
  int (fold_right2 (fun x y a -> a + add x y) l m 0);
  ints (snd (fold_left_map (fun a x -> (add x a, a)) 0 l));
  iter bool [ for_all odd l; exists odd m; for_all2 same l m; exists2 same l m; equal same l l; mem 4 l; memq 9 l ];
  iter option [ find_opt odd m; find_index odd m; find_map half l; find_mapi (fun i _ -> half (i + 1)) l; nth_opt l 5 ];
  iter ints [ take 2 l; drop 9 l; take_while odd l; drop_while odd l; snd (partition odd l); merge Int.compare l m ];
  ints (fst (partition_map (fun x -> if odd x then Left x else Right ()) l));
  let pairs = combine l m in
  ints ([ assoc 1 pairs; assq 5 pairs ] @ snd (split (remove_assoc 1 pairs)) @ fst (split (remove_assq 0 pairs)));
  ints [ compare_lengths l []; compare_length_with l 5; compare_length_with [] (-1); compare Int.compare l (take 2 l) ];
  int (length (concat [ init 300_000 Fun.id; map succ (init 300_000 Fun.id) ]));
  ints (ListLabels.map l ~f:succ)

let () =
  let open Array in
  let a = [| 3; 1; 4; 1; 5 |] and b = [| 2; 7; 4; 8; 2 |] in
  let show a = ints (to_list a) in
  show (concat [ init 3 seen; map seen a; mapi add a; map2 add a b; append (sub a 1 2) (copy b) ]);
  iter show (init_matrix 2 2 add);
  ints [ fold_left add 0 a; fold_right add a 0; fst (fold_left_map (fun s x -> (add x s, ())) 0 a) ];
  List.iter bool [ for_all odd a; exists odd b; for_all2 same a b; exists2 same a b; mem 4 a; memq 9 a ];
  List.iter option [ find_opt odd b; find_index odd b; find_map half a ];
  mapi_inplace add a;
  blit a 0 a 1 3;
  fill b 1 2 0;
  show (fst (split (combine a b)));
  show (of_seq (Seq.map snd (to_seqi b)))

let () =
  let open Float.Array in
  let a = concat [ of_list [ 2.5; nan ]; init 2 float; make 1 (-1.); create 0 ] in
  List.iter bool [ mem nan a; mem_ieee nan a ];
  sort Float.compare a;
  map_inplace (( *. ) 2.) a;
  iter (Printf.printf "%g ") (map2 ( +. ) (sub a 1 2) (map_from_array float [| 1; 2 |]));
  ints (Array.to_list (map_to_array truncate (sub a 1 4)))
