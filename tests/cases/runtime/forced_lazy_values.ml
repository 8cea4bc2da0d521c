(* A collection puts a result in the place of its suspension, except where that would change what it means. *)
type stream = Cons of int * stream Lazy.t

let rec from n = Cons (n, lazy (from (n + 1)))
let rec nth (Cons (n, rest)) i = if i = 0 then n else nth (Lazy.force rest) (i - 1)

let forced make =
  let suspension = lazy (Sys.opaque_identity make ()) in
  ignore (Lazy.force suspension);
  let twice = Sys.opaque_identity (suspension, suspension) in
  Gc.minor ();
  assert (fst twice == snd twice && Lazy.is_val (fst twice));
  fst twice

let () =
  let start = from 0 in
  Printf.printf "%d %d\n" (nth start 100_000) (nth start 99_999);
  let one = float (Sys.opaque_identity 1) in
  let floats = Array.make 2 (forced (fun () -> one +. 0.5)) in
  floats.(1) <- lazy (one +. 1.5);
  Array.iter (fun x -> Printf.printf "%g\n" (Lazy.force x)) floats;
  let inner = Lazy.force (forced (fun () -> lazy (print_endline "inner"; [ one ]))) in
  print_endline "outer";
  Printf.printf "%g\n" (List.hd (Lazy.force inner));
  let nested = forced (fun () -> forced (fun () -> [ one; one ])) in
  Printf.printf "%d\n" (List.length (Lazy.force_val (Lazy.force nested)));
  Printf.printf "%d %s\n" (Lazy.force (forced (fun () -> 7))) (Lazy.force (forced (fun () -> String.make 2 'a')));
  Printf.printf "%g\n" (Lazy.force (forced (fun () -> ref one)) |> ( ! ))

(* This one has been forced, and collected, before its name is bound. *)
let rec early =
  let suspension = lazy (List.init 3 succ) in
  ignore (Lazy.force suspension);
  Gc.minor ();
  let _later () = early in
  suspension

let () = List.iter (Printf.printf "%d\n") (Lazy.force early)
