(* What each conversion of Scanf reads, and how it fails. *)

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n" name text
  | exception e -> Printf.printf "%s raises %s\n" name (Printexc.to_string e)

let each format show inputs =
  let scan input () = Scanf.sscanf input (format ^^ "%[^\000]") (fun x rest -> Printf.sprintf "%s, %S" (show x) rest) in
  List.iter (fun input -> attempt (Printf.sprintf "%s %S" (string_of_format format) input) (scan input)) inputs

let integers = [ "12_3x"; "-0x1F"; "+0b102"; "0o9"; "09"; ""; "-"; " 1"; "99999999999999999999" ]
let floats = [ "1.5e3x"; "-.5"; "1_0"; "1.e"; "0x1.8p1"; "nan"; "-infinity"; "1.2345"; "x"; "" ]
let quoted = Printf.sprintf "%S"

let () =
  List.iter (fun format -> each format string_of_int integers) [ "%d"; "%i"; "%u"; "%x"; "%o"; " %2d" ];
  each "%Lx" Int64.to_string [ "ffffffffffffffff" ];
  List.iter (fun format -> each format string_of_float floats) [ "%f"; "%F"; "%h"; "%.2f"; "%3f" ];
  List.iter
    (fun format -> each format quoted [ "ab cd:ef"; "a-]%"; ""; "a\nb" ])
    [ "%s"; "%3s"; "%s@:"; "%2s@ "; "%s@\n"; "%[a-c]"; "%[^:]@:"; "%[]a-]"; "%[a]@b"; "%[%%a-b-]"; "%_c%s"; "a\n%s"; "%s%!" ];
  each "%S" quoted [ {|"a\n\065\x41\"" x|}; "\"a\\\n  b\""; {|"\q"|}; {|"\300"|}; {|"a|}; "a" ];
  each "%C" Char.escaped [ "'a'"; {|'\''|}; "'ab'"; "'" ];
  each "%0c" Char.escaped [ "ab"; "" ];
  each "%B" string_of_bool [ "true1"; "fals "; "x" ]

let () =
  Scanf.sscanf "a b\nc" "%s %s\n%n%l%N" (Printf.printf "%s %s %d %d %d\n");
  Scanf.sscanf "1;2" "%r;%_r" (fun input -> Scanf.bscanf input "%d" succ) (fun input -> Scanf.bscanf input "%d" ignore) print_int;
  Scanf.sscanf {|"%x"ff|} "%(%d%)" (fun format n -> Printf.printf " %s %d\n" (string_of_format format) n);
  print_endline (Scanf.unescaped {|a\tb|});
  assert (Scanf.sscanf_opt "x" "%d" Fun.id = None && Scanf.sscanf_opt "1" "%d" Fun.id = Some 1);
  print_endline (Scanf.ksscanf "x" (fun _ e -> Printexc.to_string e) "y" "matched")
