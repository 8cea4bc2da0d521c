(* Elements of each kind, views that share them, comparison and hashing. *)

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n" name text
  | exception e -> Printf.printf "%s raises %s\n" name (Printexc.to_string e)

open Bigarray

let kind kind show values =
  let a = Array1.of_array kind c_layout values in
  let reversed = Array1.init kind c_layout (Array1.dim a) (fun i -> a.{Array1.dim a - 1 - i}) in
  Array.iteri (fun i _ -> Printf.printf "%s " (show a.{i})) values;
  Printf.printf "| %d %d %d %b\n" (Array1.size_in_bytes a) (Hashtbl.hash a) (compare a reversed) (a = a)

let () =
  let ints = [| -1; 200; 70_000; max_int; 3 |] and floats = [| 0.1; -0.; 1e6; 1e-7; nan |] in
  kind int8_signed string_of_int ints;
  kind int8_unsigned string_of_int ints;
  kind int16_signed string_of_int ints;
  kind int16_unsigned string_of_int ints;
  kind int string_of_int ints;
  kind int32 Int32.to_string [| -1l; 2l |];
  kind int64 Int64.to_string [| -1L; 2L |];
  kind nativeint Nativeint.to_string [| -1n; 2n |];
  kind char Char.escaped [| 'a'; '\200' |];
  kind float16 string_of_float floats;
  kind float32 string_of_float floats;
  kind float64 string_of_float floats;
  kind complex64 (fun z -> string_of_float z.Complex.im) [| Complex.i; Complex.one |]

let () =
  let cube layout = Array3.init int layout 2 3 4 (fun i j k -> (100 * i) + (10 * j) + k) in
  let c = cube c_layout and f = cube fortran_layout in
  Array1.fill (Array1.sub (Array3.slice_left_1 c 1 2) 1 2) 7;
  Array2.blit (Array3.slice_right_2 f 1) (Array3.slice_right_2 (Array3.sub_right f 2 3) 3);
  Gc.full_major ();
  Printf.printf "%d %d %d %d %d\n" c.{1, 2, 2} c.{1, 2, 3} f.{2, 3, 4} (reshape_1 (genarray_of_array3 f) 24).{2}
    (Array3.change_layout c fortran_layout).{4, 1, 2};
  attempt "index" (fun () -> string_of_int f.{0, 1, 1});
  attempt "sub" (fun () -> string_of_int (Array3.dim1 (Array3.sub_left c 1 2)));
  attempt "reshape" (fun () -> string_of_int (Array1.dim (reshape_1 (genarray_of_array3 c) 5)))
