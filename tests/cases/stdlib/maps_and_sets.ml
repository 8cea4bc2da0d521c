(* The shapes of trees, the order of callbacks, and when a result is its argument. *)

let seed = ref 1

let draw bound =
  seed := ((!seed * 1103515245) + 12345) land 0x7FFFFFFF;
  (!seed lsr 8) mod bound

module M = Map.Make (Int)
module S = Set.Make (Int)

let rounds = 25
let calls = ref 0
let note k = calls := ((!calls * 31) + k) land 0xFFFFFF

let report result =
  Printf.printf " %s" (String.sub (Digest.to_hex (Digest.string (Marshal.to_string (!calls, result) [ No_sharing ]))) 0 4);
  calls := 0

let numbers () = List.init (draw (1 + draw 90)) (fun _ -> draw 100)

let maps () =
  let map () = M.of_list (List.map (fun k -> (k, draw 5)) (numbers ())) in
  let a = map () in
  let b = map () in
  let k = draw 100 in
  let test k v = note k; v > 1 in
  report (List.fold_right M.remove (numbers ()) a);
  report (M.merge (fun k x y -> note k; if k mod 3 = 0 then x else y) a b);
  report (M.union (fun k x y -> note k; if x = y then None else Some (x - y)) a b);
  report (M.filter test a, M.partition test b);
  report (M.filter_map (fun k v -> if test k v then Some k else None) a, M.mapi test b);
  report (M.for_all (fun k v -> test k (v + 2)) a, M.exists test b);
  report (M.split k a, M.update k (Option.map succ) a, M.find_first_opt (( < ) k) a, M.find_last_opt (( > ) k) a);
  report (List.of_seq (M.to_seq_from k a), List.of_seq (M.to_rev_seq a), M.compare compare a b, M.equal ( = ) a a);
  report (M.remove 100 a == a, M.filter (fun _ _ -> true) a == a, M.update k Fun.id a == a)

let sets () =
  let a = S.of_list (numbers ()) in
  let b = S.of_seq (List.to_seq (numbers ())) in
  let k = draw 100 in
  let test x = note x; x mod 3 > 0 in
  report (a, b, List.fold_right S.remove (numbers ()) a);
  report (S.union a b);
  report (S.inter a b, S.diff a b);
  report (S.filter test a, S.partition test b, S.split k a);
  report (S.map (fun x -> note x; x * 7 mod 100) a);
  report (S.filter_map (fun x -> if test x then Some (x * 7 mod 100) else None) a);
  report (S.subset a b, S.subset (S.inter a b) a, S.disjoint a b, S.disjoint (S.diff a b) b, S.compare a b);
  report (List.of_seq (S.to_seq_from k a), S.choose_opt a, S.map Fun.id a == a, S.remove 100 a == a)

let () =
  for _ = 1 to rounds do
    maps ();
    sets ();
    print_newline ()
  done
