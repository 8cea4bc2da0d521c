external formatted : string -> string = "formatted"
external joined : unit -> string = "joined"
external shaped : unit -> (int, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Genarray.t = "shaped"
external nine : string -> string -> string array = "nine"
external attempt : ('a -> 'b) -> 'a -> ('b, exn) result = "attempt"
external send : < .. > -> string -> int option = "send"
external through_malloc : 'a -> 'a = "through_malloc"
external too_small : 'a -> int = "too_small"
external table : unit -> string = "table"
external is_aligned : unit -> bool = "is_aligned"
external grows_old : unit -> bool = "grows_old"
external knows_its_lock : unit -> bool = "knows_its_lock"
external hooks_run : unit -> bool = "hooks_run"
external find_named : unit -> int = "find_named"
external swap : 'a ref -> 'a -> 'a -> bool = "swap"

let () =
  List.iter print_endline [ formatted (String.make 70 'x'); joined (); table () ];
  Array.iter print_int (Bigarray.Genarray.dims (shaped ()));
  Array.iter print_string (nine (string_of_int 6) (string_of_int 7));
  print_newline ();
  let show = function Ok n -> string_of_int n | Error e -> Printexc.to_string e in
  List.iter (fun text -> print_endline (show (attempt int_of_string text))) [ "12"; "x" ];
  let o = object method a = 1 method b = 2 method longer = 3 end in
  List.iter (fun name -> print_int (Option.value (send o name) ~default:0)) [ "a"; "b"; "longer"; "absent" ];
  print_endline (String.concat "" (through_malloc [ " co"; "py" ]));
  print_endline (show (attempt too_small (String.make 50 'x')));
  Printf.printf "%b %b %b %b\n" (is_aligned ()) (grows_old ()) (knows_its_lock ()) (hooks_run ());
  Callback.register "wanted" 5;
  let cell = ref None in
  Gc.minor ();
  let first = swap cell None (Some (string_of_int (find_named ()))) in
  let second = swap cell None None in
  Gc.minor ();
  Printf.printf "%b %b %s\n" first second (Option.get !cell)
