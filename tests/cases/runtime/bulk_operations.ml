(* The quick paths of filling, comparing, marshalling and parsing agree with going element by element. *)

open Bigarray

let try_kind kind low high =
  List.iter
    (fun n ->
      let whole = Array1.create kind c_layout (n + 2) in
      Array1.fill whole low;
      let a = Array1.sub whole 1 n in
      Array1.fill a high;
      assert (whole.{0} = low && whole.{n + 1} = low && a = Array1.init kind c_layout n (fun _ -> high));
      assert (Marshal.from_string (Marshal.to_string whole []) 0 = whole);
      for at = 0 to n - 1 do
        let b = Array1.init kind c_layout n (fun i -> if i = at then low else high) in
        assert (compare a b = 1 && compare b a = -1)
      done)
    [ 0; 1; 15; 16; 37 ]

let () =
  try_kind char 'a' '\200';
  try_kind int8_signed (-1) 1;
  try_kind int16_signed (-300) 2;
  try_kind int32 (-1l) 256l;
  try_kind int64 (-1L) 256L;
  try_kind float16 (-1.) 0.5;
  try_kind float32 (-1.) 0.5;
  try_kind float64 (-1.) 0.5;
  try_kind complex32 Complex.zero Complex.i;
  try_kind complex64 Complex.zero Complex.i;
  let floats = Array1.of_array float64 c_layout in
  Printf.printf "%b %b %d\n" (floats [| 0. |] = floats [| -0. |]) (floats [| nan |] = floats [| nan |])
    (compare (floats [| nan; 1. |]) (floats [| nan; 2. |]));
  Printf.printf "%b %d\n" ([| 0.; nan |] = [| -0.; nan |]) (compare [| nan; 3. |] [| nan; 2. |]);
  List.iter
    (fun text -> print_endline (Option.fold ~none:"no" ~some:(Printf.sprintf "%h") (float_of_string_opt text)))
    [ "0.1"; "-.5e-3"; "+7"; "1e400"; "4.9e-324"; "1_0.2"; "0x10"; "1e"; " 1"; "1 2"; "--1"; "2.2250738585072011e-308" ];
  List.iter (fun text -> Printf.printf "%b " (String.is_valid_utf_8 text)) [ ""; "ab\xc3\xa9c"; "ab\xc3"; "\x80" ];
  print_newline ()
