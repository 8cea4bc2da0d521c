(* How exceptions are worded, and the library's ways of running code around them. *)

exception Mixed of int * string * float * int list
exception Pair of (int * int)
exception Record of { code : int }

let show e = print_endline (Printexc.to_string e)

let () =
  List.iter show [ Mixed (-1, "a\"\n", 2., [ 1 ]); Pair (1, 2); Record { code = 3 }; Exit; Stack_overflow; Lazy.Undefined ];
  List.iter show [ Assert_failure ("f.ml", 1, 2); Queue.Empty; Sys.Break; Parsing.Parse_error; Arg.Bad "x" ];
  Printexc.register_printer (function Pair (a, _) -> Some (string_of_int a) | _ -> None);
  Printexc.register_printer (fun _ -> raise Exit);
  show (Pair (1, 2));
  print_endline (Printexc.exn_slot_name (Record { code = 0 }));
  (try Fun.protect ~finally:(fun () -> failwith "second") (fun () -> raise Exit) with e -> show e);
  let lock = Mutex.create () in
  (try Mutex.protect lock (fun () -> raise Not_found) with e -> show e);
  Printf.printf "%b\n" (Mutex.try_lock lock)

let () =
  let pending = lazy (print_string "forced "; 1.5) in
  let mapped = Lazy.map_val Float.neg pending in
  Printf.printf "%b %b %b\n" (Lazy.is_val mapped) (Lazy.is_val (Lazy.from_val pending)) (Lazy.is_val (Lazy.from_fun Sys.time));
  Printf.printf "%g %b\n" (Lazy.force_val mapped) (Lazy.is_val pending);
  let id : int Type.Id.t = Type.Id.make () in
  Printf.printf "%b %b\n" (Type.Id.provably_equal id id = None) (Type.Id.provably_equal id (Type.Id.make ()) = None);
  at_exit (fun () -> print_endline "process");
  Domain.at_exit (fun () -> print_endline "domain")
