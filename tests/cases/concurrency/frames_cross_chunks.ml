(* Deep fibers are suspended at every depth, with each kind of frame at the edges of their pieces. *)
open Effect
open Effect.Deep

type _ Effect.t += Ask : int -> int t
exception Up of int

let answering f =
  let effc (type a) (e : a t) : ((a, _) continuation -> _) option =
    match e with Ask n -> Some (fun k -> if n mod 500 = 0 then Gc.minor (); continue k (n land 3)) | _ -> None
  in
  try_with f () { effc }

let ask n = perform (Ask n)

(* Arguments on the stack, in numbers that change with each tail call. *)
let[@inline never] rec wide n a b c d e f g h =
  if n = 0 then a + h else String.length (string_of_int b) + narrow (n - 1) (ask n) + c + d + e + f + g + ask h
and[@inline never] narrow n x = wider n x 1 2 3 4 5 6 7 8 9 10
and[@inline never] wider n x a b c d e f g h i j = wide n x (a + j) b c d (e + i) f (g + h + n)

(* Several unboxed results. *)
let rec pair n = if n = 0 then (0.5, 1) else let x, i = pair (n - 1) in (x +. float (ask n), i + ask i)

(* More arguments than the function takes. *)
let surplus = ref (fun _ _ -> 0)
let () = surplus := fun n -> if n = 0 then String.length else let m = !surplus (n - 1) (string_of_int n) + ask n in fun s -> m + String.length s

(* Handlers, most of which let an exception pass. *)
let rec guarded n =
  if n = 0 then raise (Up (ask 1))
  else if n mod 7 = 0 then try guarded (n - 1) with Up m when n mod 5 = 0 -> raise (Up (m + ask n + 1))
  else guarded (n - 1) + 1

(* Fibers within fibers, which leave the effect to the outermost. *)
let rec layers n = if n = 0 then fst (pair 100) else 1. +. try_with layers (n - 1) { effc = (fun _ -> None) }

let () =
  Printf.printf "%d\n" (answering (fun () -> wide 20_000 1 2 3 4 5 6 7 8));
  (let x, i = answering (fun () -> pair 20_000) in Printf.printf "%g %d\n" x i);
  Printf.printf "%d\n" (answering (fun () -> !surplus 20_000 ""));
  (try ignore (answering (fun () -> guarded 20_000)) with Up n -> Printf.printf "%d\n" n);
  Printf.printf "%g\n" (answering (fun () -> layers 300));
  let rec calls n = if n = 0 then (ignore (ask 1); Printexc.(raw_backtrace_length (get_callstack max_int))) else 1 + calls (n - 1) in
  Printf.printf "%b\n" (answering (fun () -> calls 1_000) >= 2_000);
  Gc.set { (Gc.get ()) with stack_limit = 100_000 };
  let rec endless n = ask n + endless (n + 1) + ask n in
  try ignore (answering (fun () -> endless 1)) with Stack_overflow -> print_endline "overflow"
