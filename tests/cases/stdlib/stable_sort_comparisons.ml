(* The comparisons and the result of a stable sort, for boxed and flat arrays and for a comparison
   that is no order. *)

let digest x = Digest.to_hex (Digest.string (Marshal.to_string x [ No_sharing ]))

let try_sizes name element cmp =
  let run size =
    let a = Array.init size element and calls = ref [] in
    Array.stable_sort (fun x y -> calls := (x, y) :: !calls; cmp x y) a;
    digest (a, !calls)
  in
  Printf.printf "%s %s\n" name (digest (List.map run (List.init 200 Fun.id @ [ 1023; 1024; 5001 ])))

let () =
  Random.init 1945;
  try_sizes "pairs" (fun i -> (Random.int 20, i)) (fun (a, _) (b, _) -> compare a b);
  try_sizes "floats" (fun _ -> Random.float 1.) compare;
  try_sizes "rising" Fun.id compare;
  try_sizes "falling" Int.neg compare;
  try_sizes "no order" Fun.id (fun _ _ -> Random.int 3 - 1)
