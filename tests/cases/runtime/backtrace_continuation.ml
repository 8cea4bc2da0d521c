(* Which raises continue a backtrace: the lines of its frames, with an r at each raise. *)
[@@@warning "-a"]

let[@inline never] fail n : exn = if n > 0 then raise Not_found else Exit
let[@inline never] t name f = try ignore (Sys.opaque_identity f 1) with _ ->
  let s = Option.value (Printexc.backtrace_slots (Printexc.get_raw_backtrace ())) ~default:[||] in
  print_endline (name ^ ": " ^ String.concat " " (List.map (fun s -> match Printexc.Slot.location s with Some l -> string_of_int l.line_number ^ (if Printexc.Slot.is_raise s then "r" else "") | None -> "?") (Array.to_list s)))
external reraise : exn -> 'a = "%reraise"
let[@inline never] again e = reraise e
let[@inline never] plain e = raise e
let () = Printexc.record_backtrace true
let () = t "simple" (fun n -> try fail n with e -> raise e)
let () = t "alias" (fun n -> try fail n with (Not_found | Exit) as e -> raise e)
let () = t "or alias" (fun n -> try fail n with (Not_found as e) | (Exit as e) -> raise e)
let () = t "or" (fun n -> match fail n with e | exception e -> raise e)
let () = t "exception" (fun n -> match fail n with exception e -> raise e | e -> e)
let () = t "let" (fun n -> try fail n with e -> let f = e in raise f)
let () = t "match" (fun n -> try fail n with e -> (match e with Exit -> e | f -> raise f))
let () = t "closure" (fun n -> try fail n with e -> Sys.opaque_identity (fun () -> raise e) ())
let () = t "same constant" (fun n -> try fail n with Not_found -> raise Not_found)
let () = t "reraise" (fun n -> try fail n with e -> again e)
let () = t "plain" (fun n -> try fail n with e -> plain e)
let () = t "notrace" (fun n -> try fail n with e -> raise_notrace e)
let () = t "notrace new" (fun n -> try fail n with e -> raise_notrace Exit)
let () = t "pipe" (fun n -> try fail n with e -> e |> raise)
let () = t "at" (fun n -> try fail n with e -> raise @@ e)
let () = t "unmatched" (fun n -> try fail n with Exit -> Exit)
let () = t "guard" (fun n -> try fail n with e when n > 1 -> e | e -> raise e)
let () = t "constraint" (fun n -> try fail n with (e : exn) -> raise (e : exn))
let () = t "loop" (fun n -> try fail n with e -> for _ = 1 to n do raise e done; e)
let () = t "inner" (fun n -> try fail n with e -> (try ignore (fail n) with _ -> ()); raise e)
