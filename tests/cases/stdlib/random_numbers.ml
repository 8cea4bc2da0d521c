(* The sequence of every function of Random. *)

let row name f =
  print_string name;
  for _ = 1 to 5 do
    print_string (" " ^ f ())
  done;
  print_newline ()

let () =
  let open Random in
  let ints name f = row name (fun () -> string_of_int (f ())) in
  ints "bits" bits;
  init 42;
  List.iter (fun bound -> ints "int" (fun () -> int bound)) [ 10; 0x2000_0001 ];
  List.iter (fun bound -> ints "full_int" (fun () -> full_int bound)) [ 1000; 0x4000_0001; 1 lsl 31; max_int ];
  List.iter
    (fun (min, max) -> ints "range" (fun () -> int_in_range ~min ~max))
    [ (-5, 5); (-(1 lsl 30), 1 lsl 29); (-(1 lsl 31), 1 lsl 30); (1 lsl 30, 1 + (1 lsl 30)); (0, 1 lsl 40); (min_int, 5) ];
  row "int32" (fun () -> Int32.to_string (int32 0x4000_0001l));
  row "int32 range" (fun () -> Int32.to_string (int32_in_range ~min:Int32.min_int ~max:5l));
  row "int64" (fun () -> Int64.to_string (int64 0x4000_0000_0000_0001L));
  row "int64 range" (fun () -> Int64.to_string (int64_in_range ~min:(-3L) ~max:9L));
  row "nativeint" (fun () -> Nativeint.to_string (nativeint_in_range ~min:Nativeint.min_int ~max:9n));
  row "float" (fun () -> Printf.sprintf "%h" (float 3.));
  row "bool" (fun () -> string_of_bool (bool ()));
  row "bits32" (fun () -> Int32.to_string (bits32 ()));
  let child = State.of_binary_string (State.to_binary_string (split ())) in
  row "split" (fun () -> Int64.to_string (State.bits64 child));
  full_init [||];
  let a = Array.init 9 Fun.id in
  Array.shuffle ~rand:int a;
  Array.iter print_int a
