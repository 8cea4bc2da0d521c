(* Reading and writing numbers, and arithmetic at the ends of the ranges. *)

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n" name text
  | exception e -> Printf.printf "%s raises %s\n" name (Printexc.to_string e)

let () =
  List.iter
    (fun s ->
      let show f to_string = Option.fold ~none:"-" ~some:to_string (f s) in
      Printf.printf "%S %s %s %s %s\n" s (show int_of_string_opt string_of_int) (show Int32.of_string_opt Int32.to_string)
        (show Int64.of_string_opt Int64.to_string) (show float_of_string_opt string_of_float))
    [ ""; "-"; "+1"; "1_0"; "_1"; " 1"; "1 "; "0x7fffffffffffffff"; "0xFFFFFFFF"; "-0b11"; "0o17"; "0u4294967295"; "2147483648";
      "4611686018427387904"; "-4611686018427387904"; "-9223372036854775808"; "1e3"; "0x1.8p-1"; ".5"; "5."; "-inf"; "nan"; "1e999" ];
  let edges = [ 0L; 1L; 7L; -1L; -7L; Int64.min_int; Int64.max_int ] in
  List.iter
    (fun a ->
      List.iter
        (fun b ->
          let narrow = Int64.to_int32 in
          if narrow b <> 0l then Printf.printf "%lx " (Int32.unsigned_div (narrow a) (narrow b));
          if b <> 0L then Printf.printf "%Lx %Lx %d " (Int64.unsigned_div a b) (Int64.unsigned_rem a b) (Int64.unsigned_compare a b))
        edges;
      Printf.printf "%b\n" (Int64.unsigned_to_int a = None))
    edges;
  let floats = [ -0.; 0.; nan; 1.5 ] in
  List.iter
    (fun a ->
      List.iter (fun b -> Float.(Printf.printf "%g %g %g %g %d, " (min a b) (max a b) (min_num a b) (max_num a b) (compare a b))) floats;
      print_newline ())
    floats;
  Printf.printf "%h %h %g %g %b\n" (Float.succ 1.) (Float.pred 0.) (Float.round (-2.5)) (fst (frexp 12.)) (Float.is_integer infinity);
  List.iter
    (fun z -> List.iter (fun (w : Complex.t) -> Printf.printf "%h %h " w.re w.im) Complex.[ sqrt z; inv z; div i z; pow z z ]; print_newline ())
    [ { re = 3.; im = -4.1 }; { re = -7.3; im = 0.2 } ];
  attempt "division" (fun () -> Int64.to_string (Int64.unsigned_div 1L 0L))
