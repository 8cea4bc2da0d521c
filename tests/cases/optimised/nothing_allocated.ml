(* None of these calls needs the heap, although no callee is inlined. *)

let report label call =
  let total = ref 0 and before = Gc.minor_words () in
  for n = 1 to 10_000 do
    total := !total + (Sys.opaque_identity call) n
  done;
  Printf.printf "%s: %d, %.0f words\n" label !total ((Gc.minor_words () -. before) /. 10_000.)

let[@inline never] add (a, b) (c, d) = (a +. c, b +. d)
let[@inline never] rec orbit (x, y) n = if n = 0 then x +. y else orbit (y, x +. 1.) (n - 1)
let[@inline never] rec count (a, b) n = if n = 0 then a * b else count (b, a + 1) (n - 1)
let[@inline never] twice f x = f (f x)
let[@inline never] rec each f = function [] -> () | x :: rest -> f x; each f rest
let[@inline never] divide a b = (a / b, a mod b)
let[@inline never] scale x = Int32.mul x 3l
let compose f g x = f (g x)
let items = [ 1; 2; 3 ]
let[@inline never] stretch ?(by = 1.) ?(plus = 0) x = truncate (by *. x) + plus
let[@inline never] rec climb ?(by = 1.) ?(steps = 0) x = if x > 9. then steps else climb ~by:(by +. 1.) ~steps:(steps + 1) (x +. by)
let[@inline never] rec depth ?(above = 0) n = if n = 0 then above else 1 + depth ~above:(above + n) (n - 1)

type point = { x : float; y : float; z : float }

let[@inline never] shift p q = { x = p.x +. q.x; y = p.y +. q.y; z = p.z +. q.z }
let[@inline never] digits n = (n mod 10, n / 10 mod 10, n / 100 mod 10, n / 1000, float n)
let[@inline never] check n = if n land 3 = 0 then raise Exit
let exported = Sys.opaque_identity (shift, digits)
let half n = if n land 1 = 0 then Some (n / 2) else None

module Ints = Map.Make (Int)

let squares = Ints.of_list (List.init 9 (fun i -> (i, i * i)))

let () =
  report "pairs" (fun n -> let x, y = add (float n, 1.) (2., float n) in truncate (x *. y));
  report "a pair of floats round a loop" (fun n -> truncate (orbit (float n, 0.) 5));
  report "a pair of integers round a loop" (fun n -> count (n, 1) 5);
  report "a closure" (fun n -> twice (fun x -> x + n) 1);
  report "a counter" (fun n -> let sum = ref 0 in List.iter (fun x -> sum := !sum + (x * n)) items; !sum);
  report "a closure in a loop" (fun n -> each (fun x -> if x > n + 3 then raise Exit) items; n);
  report "two results" (fun n -> let q, r = divide n 7 in q + r);
  report "int32" (fun n -> Int32.to_int (scale (Int32.of_int n)));
  report "composition" (fun n -> compose (( + ) n) (( * ) n) 3);
  report "a fold of floats" (fun n -> truncate (List.fold_left (fun sum x -> sum +. float (x * n)) 0. items));
  report "a fold of pairs" (fun n ->
      let low, high = List.fold_left (fun (low, high) x -> (min low x, max high x)) (n, n) items in
      high - low);
  report "optional arguments" (fun n -> stretch ~by:(float n) 2. + stretch ~plus:n 3.);
  report "a chain of options" (fun n -> Option.bind (half n) half |> Option.map (( + ) n) |> Option.value ~default:0);
  report "counters in a recursion" (fun n ->
      let count = ref 0 and sum = ref 0. in
      Ints.iter (fun key x -> count := !count + key; sum := !sum +. float (x * n)) squares;
      truncate !sum + !count);
  report "floats through a recursion" (fun n -> truncate (Ints.fold (fun _ x sum -> sum +. float (x * n)) squares 0.));
  report "pairs through a recursion" (fun n ->
      let keys, sum = Ints.fold (fun key x (keys, sum) -> (keys + key, sum + (x * n))) squares (0, 0) in
      sum - keys);
  report "optional arguments in a recursion" (fun n -> climb (float (n land 7)) + depth ~above:n 3);
  report "records of floats" (fun n ->
      let p = ref { x = float n; y = 1.; z = 2. } in
      for _ = 1 to 3 do p := shift !p { x = 1.; y = float n; z = 0. } done;
      truncate (!p.x +. !p.y +. !p.z));
  report "five results" (fun n -> let a, b, c, d, x = digits n in a + b + c + d + truncate x);
  report "references under a handler" (fun n ->
      let count = ref 0 and sum = ref 0. in
      (try for i = n to n + 9 do check i; incr count; sum := !sum +. float i done with Exit -> ());
      !count + truncate !sum);
  report "an option" (fun n -> match List.find_opt (fun x -> x > n) items with Some x -> x | None -> 0)
