(* Flags, widths and precisions on every conversion, and when output happens. *)

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n" name text
  | exception e -> Printf.printf "%s raises %s\n" name (Printexc.to_string e)

let each model flags sizes letters values =
  let row letter flag =
    let cell size x = Printf.sprintf (Scanf.format_from_string ("%" ^ flag ^ size ^ letter) model) x in
    Printf.printf "%%%s%s %s\n" flag letter (String.concat "|" (List.concat_map (fun s -> List.map (cell s) values) sizes))
  in
  List.iter (fun letter -> List.iter (row letter) flags) letters

let () =
  each "%d" [ ""; "-"; "0"; "+"; " "; "#"; "+0"; "#0" ] [ ""; "8"; ".4"; "9.6" ] [ "d"; "u"; "x"; "X"; "o" ] [ 0; -42; 12345 ];
  each "%ld" [ ""; "#0" ] [ "l"; "14l" ] [ "d"; "u"; "x" ] [ Int32.min_int; -1l ];
  each "%Ld" [ ""; "#" ] [ "L" ] [ "i"; "u"; "o" ] [ Int64.min_int; 1000L ];
  each "%f" [ ""; "-"; "0"; "+"; " "; "#" ] [ ""; "12"; ".0"; "11.2" ] [ "f"; "e"; "G"; "F"; "h"; "H" ] [ -0.; 1.5; 255.96875; neg_infinity ];
  each "%f" [ ""; "+" ] [ ""; ".1"; ".15" ] [ "g"; "F"; "h" ] [ nan; infinity; 1e100; 5e-324; 0.1; 100. ];
  each "%s" [ ""; "-"; "0" ] [ ""; "6"; ".5"; "6.1" ] [ "s"; "S" ] [ ""; "a\"\n\200" ];
  each "%B" [ ""; "-" ] [ ""; "6" ] [ "B"; "b" ] [ true ];
  each "%c" [ "" ] [ "" ] [ "c"; "C" ] [ 'a'; '\''; '"'; '\t' ]

let () =
  Printf.printf "%*d|%-*d|%*d|%0*d|%.*f|%*.*f|%*s|\n" 4 1 4 2 (-4) 3 4 4 1 0.25 7 2 1.005 3 "x";
  Printf.printf "%%%@%,%!@[@ @]@@ %n %l %N %L %nd\n" 1 2 3 4 5n;
  Printf.printf "%(%d%s%) %{%d%s%}\n" "<%3d:%s>" 7 "x" "%x%S";
  Printf.printf ("%d" ^^ "%s\n") 1 (string_of_format ("a" ^^ "b"));
  Printf.printf "%d%d%d%d%d%d%d%d%d%d%d%.1f\n" 1 2 3 4 5 6 7 8 9 10 11 12.;
  let partial = Printf.printf "late %d %s\n" 1 in
  print_endline "early";
  partial "a";
  partial "b";
  let shout = Printf.sprintf "%a%t%d" (fun () s -> print_string s; s) "x" (fun () -> "y") in
  print_string "before ";
  print_endline (shout 1);
  Printf.ifprintf stdout "%a%d" (fun _ _ -> print_string "never") () 1;
  Printf.ksprintf print_endline "%5.1f%%" 99.95;
  List.iter
    (fun text -> attempt text (fun () -> Printf.sprintf (Scanf.format_from_string text "%d") 1))
    [ "%s"; "%d%d"; "%z"; "%d%"; "%d%_d" ]
