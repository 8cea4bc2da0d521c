(* Chains of bitwise operations, shifts and remainders, whose results the code holds with and without their tags. *)

let table = Array.init 256 (fun i -> i * i)
let text = String.init 256 Char.chr

let[@inline never] chains a b =
  let length = Array.length table in
  [ (a lsr 3) lxor (b lsl 5); (a asr 2) land (b - a); (a lsr 1) lor (b asr 1); (a asr 1) land (b asr 2); (a - b) lor (b - a);
    (a lsr 7) lxor 5; (a - b) lxor -3; (a lsr 2) land 255; (a lsr 2) lor 8; (a - b) land -4; ((a - b) lsr 9) + (a asr 62);
    ((a lsr 4) lxor b) lsl 3; a lxor Char.code text.[b land 255]; table.((a lsr 5) land 255); table.((b lxor a) land 127);
    length lxor a; length land b; (length lsr 1) * a; - (a lsr 1); (a asr 3) / 2; (a - b) / 2; a mod 2; (a lsl 62) asr 62;
    Bool.to_int (a mod 2 = 0); Bool.to_int (b mod 8 <> 0); Bool.to_int (a mod 6 = 0); Bool.to_int (a mod 2 = 1);
    Bool.to_int (a lsr 61 = 0); Bool.to_int (a asr 1 < b asr 1); Bool.to_int (a < b) lxor (a lsr 1);
    (match a lsr 60 with 0 -> 1 | 1 -> 2 | 2 -> 3 | 3 -> 5 | 4 -> 7 | _ -> 0);
    (try table.(a lsr 54) with Invalid_argument _ -> -1) ]

let () =
  let samples = [ 0; 1; -1; 2; -2; 7; -8; 255; 256 lsl 54; 0x1234_5678_9abc_def; max_int; min_int ] in
  let line a = List.concat_map (chains a) samples |> List.map string_of_int |> String.concat " " in
  List.iter (fun a -> print_endline (Digest.to_hex (Digest.string (line a)))) samples
