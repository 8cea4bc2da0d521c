(* Libraries bind primitives of OCaml's runtime by name. *)

external int32_mod : int32 -> int32 -> int32 = "caml_int32_mod"
external int64_lsr : int64 -> int -> int64 = "caml_int64_shift_right_unsigned"
external nativeint_div : nativeint -> nativeint -> nativeint = "caml_nativeint_div"
external bswap16 : int -> int = "caml_bswap16"
external less : float -> float -> bool = "caml_lt_float"
external get32 : string -> int -> int32 = "caml_string_get32"
external set16 : bytes -> int -> int -> unit = "caml_bytes_set16"
external string_hash : int -> string -> int = "caml_string_hash"
external uniform : int -> float -> Obj.t = "caml_uniform_array_make"
external exchange : 'a Atomic.t -> 'a -> 'a = "caml_atomic_exchange"
external fetch_add : int Atomic.t -> int -> int = "caml_atomic_fetch_add"
external modify_argv : string array -> unit = "caml_sys_modify_argv"
external config : unit -> string * int * bool = "caml_sys_get_config"
external channels : unit -> out_channel list = "caml_ml_out_channels_list"
external scan_line : in_channel -> int = "caml_ml_input_scan_line"
external next : (int64, Bigarray.int64_elt, Bigarray.c_layout) Bigarray.Array1.t -> int64 = "caml_lxm_next"

type hasher

external create : int -> string -> hasher = "caml_blake2_create"
external update : hasher -> bytes -> int -> int -> unit = "caml_blake2_update"
external final : hasher -> int -> string = "caml_blake2_final"
external keyed : int -> string -> string -> int -> int -> string = "caml_blake2_string"

let show f = print_endline (try f () with e -> Printexc.to_string e)

let () =
  Printf.printf "%ld %Lx %x %b\n" (int32_mod (-7l) 3l) (int64_lsr (-1L) 8) (bswap16 0x1234) (less nan 1.);
  show (fun () -> Nativeint.to_string (nativeint_div 1n 0n));
  List.iter (fun at -> show (fun () -> Printf.sprintf "%lx" (get32 "abcde" at))) [ 1; 2; -1 ];
  let data = Bytes.of_string "...." in
  set16 data 1 0x6261;
  Printf.printf "%s %d %d\n" (Bytes.to_string data) (string_hash 3 "abc") (Obj.tag (uniform 2 1.5));
  let cell = Atomic.make 1 in
  let first = exchange cell 5 in
  let second = fetch_add cell (-7) in
  Printf.printf "%d %d %d\n" first second (Atomic.get cell);
  modify_argv [| "renamed" |];
  let system, bits, _ = config () in
  Printf.printf "%s %s %d\n" Sys.argv.(0) system bits;
  Printf.printf "%Lx\n" (next (Bigarray.Array1.of_array Int64 C_layout [| 1L; 2L; 3L; 4L |]));
  let hasher = create 16 "key" in
  update hasher data 0 1;
  update hasher data 1 3;
  List.iter (fun digest -> print_endline (Digest.to_hex digest)) [ final hasher 16; keyed 16 "key" ".ab." 0 4 ]

let () =
  let file, out = Filename.open_temp_file "lines" "" in
  Printf.printf "%d channels\n" (List.length (channels ()));
  Gc.full_major ();
  output_string out "ab\ncdef";
  close_out out;
  let input = open_in file in
  let first = scan_line input in
  ignore (input_line input);
  Printf.printf "%d %d\n" first (scan_line input);
  Sys.remove file
