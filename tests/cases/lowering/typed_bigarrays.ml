(* An access whose types are known must agree with one that is left to the runtime. *)
open Bigarray

let elements kind show values ~get ~set =
  let a = Array1.create kind c_layout 3 in
  Array1.fill a (List.hd values);
  let try_value x =
    set a 1 x;
    let typed = get a 1 and untyped = List.init 3 (fun i -> show (Array1.get a i)) in
    Printf.printf "%s (%s) " (show typed) (String.concat " " untyped)
  in
  List.iter try_value values;
  print_newline ()

let () =
  elements float32 (Printf.sprintf "%h") [ 0.1; -1e40; nan; 16777217. ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements float64 (Printf.sprintf "%h") [ 0.1; -0.; infinity ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements int8_signed string_of_int [ -1; 127; 128; 300 ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements int8_unsigned string_of_int [ -1; 128; 300 ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements int16_signed string_of_int [ -1; 32768; 70000 ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements int16_unsigned string_of_int [ -1; 32768; 70000 ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements int string_of_int [ -1; max_int; min_int ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements int32 Int32.to_string [ -1l; Int32.max_int; Int32.min_int ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements int64 Int64.to_string [ -1L; Int64.max_int; Int64.min_int ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements nativeint Nativeint.to_string [ -1n; Nativeint.min_int ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set;
  elements char Char.escaped [ 'a'; '\255' ]
    ~get:(fun a i -> a.{i}) ~set:Array1.unsafe_set

let attempt f = match f () with n -> Printf.printf "%d " n | exception Invalid_argument why -> Printf.printf "[%s] " why
let around n = [ min_int; -1; 0; 1; n - 1; n; n + 1; max_int ]

let () =
  let number i j k = (100 * i) + (10 * j) + k in
  let c = Array3.init int16_signed c_layout 2 3 4 number and f = Array3.init int16_signed fortran_layout 2 3 4 number in
  let each n get = List.iter (fun i -> attempt (fun () -> get i)) (around n); print_newline () in
  each 2 (fun i -> c.{i, 1, 2});
  each 3 (fun j -> c.{1, j, 2});
  each 4 (fun k -> c.{1, 2, k});
  each 2 (fun i -> f.{i, 1, 2});
  each 3 (fun j -> f.{2, j, 2});
  each 4 (fun k -> f.{1, 2, k});
  let c2 = Array3.slice_left_2 c 1 and f2 = Array3.slice_right_2 f 3 in
  each 3 (fun i -> c2.{i, 3} <- -i; c.{1, i, 3});
  each 3 (fun j -> f2.{2, j} <- -j; f.{2, j, 3});
  let f1 = Array2.slice_right f2 2 in
  each 2 (fun i -> f1.{i});
  Printf.printf "%d %d %d\n" (Array3.dim1 f) (Array3.dim2 f) (Array3.dim3 f)

type bigstring = (char, int8_unsigned_elt, c_layout) Array1.t

external get16 : bigstring -> int -> int = "%caml_bigstring_get16"
external get32 : bigstring -> int -> int32 = "%caml_bigstring_get32"
external get64 : bigstring -> int -> int64 = "%caml_bigstring_get64u"
external set16 : bigstring -> int -> int -> unit = "%caml_bigstring_set16u"
external set32 : bigstring -> int -> int32 -> unit = "%caml_bigstring_set32"
external set64 : bigstring -> int -> int64 -> unit = "%caml_bigstring_set64"

let () =
  let s = Array1.init char c_layout 12 (fun i -> Char.chr (240 + i)) in
  List.iter (fun i -> attempt (fun () -> get16 s i)) (around 11);
  List.iter (fun i -> attempt (fun () -> Int32.to_int (get32 s i))) (around 9);
  List.iter (fun i -> attempt (fun () -> set64 s i (-2L); get16 s i)) (around 5);
  set16 s 3 0x12345;
  set32 s 5 0x89abcdefl;
  Printf.printf "%Lx\n" (get64 s 2)

(* A write through one view is seen through another. *)
let () =
  let a = Array1.init float64 c_layout 8 float_of_int in
  let b = Array1.sub a 1 7 and sum = ref 0. in
  for i = 0 to Array1.dim b - 1 do
    let before = a.{i + 1} in
    b.{i} <- a.{i} +. before;
    sum := !sum +. (a.{i + 1} -. before)
  done;
  Printf.printf "%g\n" !sum
