(* Whichever way a number travels to an unknown function, the result, the effects and the stack's depth are the same. *)
let hide = Sys.opaque_identity

let[@inline never] twice (f : float -> float) x = f (x +. 1.) +. f (x *. 2.)

type _ kind = Float : float kind | Wide : int64 kind | Small : int kind

let convert : type a. a kind -> float -> a =
 fun kind x -> match kind with Float -> x +. 1. | Wide -> Int64.of_float x | Small -> truncate x

let () =
  let seen = ref [] in
  let show f = Printf.printf "%g\n" (twice (hide f) (hide 3.)) in
  show (fun x -> seen := x :: !seen; x);
  List.iter (Printf.printf "%g\n") (List.sort compare !seen);
  show (fun x -> if x > 5. then 0.25 else x);
  show (fun x -> if x > 5. then hide sqrt x else -.x);
  show (fun x -> try if x > 5. then raise Exit else x /. 8. with Exit -> x);
  show (fun x -> hide (fun () -> x) () +. 1.);
  show (fun x -> Gc.minor (); let pair = hide (x, x) in Gc.minor (); fst pair +. x);
  (try show (fun x -> if x > 0. then failwith "raised" else x) with Failure text -> print_endline text);
  let x = hide 7. in
  Printf.printf "%g\n" ((hide convert : float kind -> float -> float) Float (x +. 0.5) +. 1.);
  Printf.printf "%Ld\n" (Int64.succ ((hide convert : int64 kind -> float -> int64) Wide (x +. 0.5)));
  Printf.printf "%d\n" ((hide convert : int kind -> float -> int) Small (x +. 0.5) + 1);
  Printf.printf "%ld\n" (Int32.div (hide (fun n -> Int32.add n 1l) (Int32.add (hide 0x7fff_fffel) 1l)) 2l);
  Printf.printf "%g\n" (hide (fun (a, b) -> a -. b) (x +. 1., x) +. 1.);
  let copied : float -> float = Marshal.(from_string (to_string (fun y -> y *. x) [ Closures ]) 0) in
  show copied

let () =
  Gc.set { (Gc.get ()) with stack_limit = 100_000 };
  let next = ref Fun.id in
  let down = hide (fun x -> if x <= 0. then x +. 0.5 else !next (x -. 1.)) in
  next := down;
  Printf.printf "%g\n" (twice down (hide 300_000.))
