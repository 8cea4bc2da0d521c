(* The bytes of each kind of value, and what cannot be written or read. *)

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n" name text
  | exception e -> Printf.printf "%s raises %s\n" name (Printexc.to_string e)

let hex s = String.concat "" (List.map (fun c -> Printf.sprintf "%02x" (Char.code c)) (List.of_seq (String.to_seq s)))

let show ?(flags = []) x =
  let s = Marshal.to_string x flags in
  assert (Marshal.to_string (Marshal.from_string s 0) flags = s);
  print_endline (if String.length s > 80 then Digest.to_hex (Digest.string s) else hex s)

let () =
  List.iter (fun n -> show n) [ 63; 64; -128; -129; 32768; (1 lsl 30) - 1; 1 lsl 30; -(1 lsl 30); min_int ];
  List.iter (fun n -> show (String.make n 'a')) [ 0; 31; 32; 256 ];
  List.iter (fun n -> show (Array.make n 1.5, Array.make n 'x')) [ 0; 1; 8; 300 ];
  show (1l, -1L, 1n, Nativeint.max_int, 2.5);
  let cell = ref 1 in
  let rec ring = cell :: cell :: ring in
  show ring;
  show ~flags:[ No_sharing ] (cell, cell);
  show (cell, List.init 70_000 Fun.id, cell);
  let computed = lazy (ref 2) in
  ignore (Lazy.force computed);
  show computed;
  show (Bigarray.(Array2.init int fortran_layout 2 2 ( + )));
  show (Bigarray.(Array1.init complex32 c_layout 70_000 (fun i -> { re = float i; im = 1. })));
  let add : int -> int = Marshal.from_string (Marshal.to_string (fun x -> x + !cell) [ Closures ]) 0 in
  Printf.printf "%d\n" (add 1);
  attempt "function" (fun () -> Marshal.to_string succ []);
  attempt "channel" (fun () -> Marshal.to_string stdin []);
  attempt "wide" (fun () -> Marshal.to_string max_int [ Compat_32 ]);
  attempt "garbage" (fun () -> Marshal.from_string (String.make 30 'a') 0);
  attempt "short" (fun () -> Marshal.from_string (String.sub (Marshal.to_string "abc" []) 0 22) 0)
