(* Numbers reach a closure that is not known, and come back, without being boxed. *)
let hide = Sys.opaque_identity

let report name work =
  let before = Gc.minor_words () in
  let result = work () in
  Printf.printf "%s: %s, %s\n" name result (if Gc.minor_words () -. before < 1000. then "no boxes" else "boxes")

let[@inline never] sum f =
  let total = ref 0. in
  for i = 1 to 10_000 do
    total := !total +. f (float i)
  done;
  string_of_float !total

let[@inline never] fold step =
  let hash = ref 1L in
  for i = 1 to 10_000 do
    hash := step !hash i (Int32.of_int (-i))
  done;
  Int64.to_string !hash

let[@inline never] count holds =
  let found = ref 0 in
  for i = 1 to 10_000 do
    if holds (float i) "x" then incr found
  done;
  string_of_int !found

let[@inline never] product f g = hide (fun (x : float) -> f x *. g x)
let shifted offset x = (x /. 4.) +. offset

let () =
  let scale = hide 0.5 in
  let half = hide (fun x -> x *. scale) and next = hide (fun x -> x +. 1.) in
  report "static" (fun () -> sum (hide next));
  report "with a capture" (fun () -> sum (hide half));
  report "combined" (fun () -> sum (hide (product half next)));
  report "integers" (fun () -> fold (hide (fun h i n -> Int64.(add (mul h (of_int i)) (of_int32 n)))));
  report "only an argument" (fun () -> count (hide (fun x text -> x > float (String.length text))));
  report "polymorphic" (fun () -> sum (hide Fun.id));
  report "partial" (fun () -> sum (hide (hide ( +. ) 2.)));
  report "partial of a known function" (fun () -> sum (hide (shifted scale)))
