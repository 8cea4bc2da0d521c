(* What each function of Seq gives, and how much of its input it forces. *)

let noisy name n = Seq.init n (fun i -> Printf.printf "%s%d " name i; i)

let show name seq =
  Printf.printf "%s: " name;
  Seq.iter (Printf.printf "=%d ") (Seq.take 7 seq);
  print_newline ()

let () =
  let a = noisy "a" 3 and b = noisy "b" 4 and pair (x, y) = (10 * x) + y and odd x = x mod 2 = 1 in
  let open Seq in
  show "zip" (map pair (zip a b));
  show "cycle" (cycle a);
  show "iterate" (iterate (fun x -> print_string "f "; x + 1) 0);
  show "scan" (scan ( + ) 9 a);
  show "drop" (drop 2 b);
  show "take" (take 2 b);
  show "interleave" (interleave a b);
  show "merge" (sorted_merge Int.compare a b);
  show "flat_map" (flat_map (noisy "c") b);
  show "group" (map length (group (fun x y -> x / 2 = y / 2) b));
  show "partition" (fst (partition odd b));
  let kept = memoize a in
  show "memoize" (append kept kept);
  show "product" (map pair (product (ints 0) (ints 0)));
  show "finite product" (drop 5 (map pair (product (init 3 Fun.id) (init 4 Fun.id))));
  show "transpose" (concat (transpose (List.to_seq [ take 1 (ints 0); ints 10; take 2 (ints 20) ])));
  Printf.printf "%d\n" (compare Int.compare a b);
  Printf.printf "%b\n" (for_all2 ( = ) b a)
