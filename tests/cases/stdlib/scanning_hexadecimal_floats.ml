(* Hexadecimal floats, whole and damaged: the value and the rest of the input, or the complaint. *)

let scan conversion text =
  let format = Scanf.format_from_string (conversion ^ "%s@\n") "%f%s" in
  try Scanf.sscanf text format (Printf.sprintf "%h, then %S") with
  | Scanf.Scan_failure message -> message
  | End_of_file -> "end of file"

let pieces = [| "0x"; "0X"; "0"; "1"; "f"; "A"; "."; "."; "p"; "P"; "e"; "-"; "+"; "_"; "nan"; "infinity"; " "; "g" |]
let pick choices = choices.(Random.int (Array.length choices))

let random_text _ =
  let start = pick [| ""; "0x"; "-0x"; "0x1."; "0x1p" |] in
  String.concat "" (start :: List.init (Random.int 5) (fun _ -> pick pieces))

let () =
  [ "0x1.8p3"; "-0X.8P-1"; "0x1"; "0x1."; "0x1.g"; "0x1.p2"; "0x1p"; "0x1_0.0_1p1_0"; "0x"; "0xg"; "1.5" ]
  |> List.iter (fun text -> List.iter (fun c -> Printf.printf "%s of %s: %s\n" c text (scan c text)) [ "%h"; "%F" ]);
  Random.init 754;
  let texts = List.init 3000 random_text in
  [ "%h"; "%H"; "%2h"; "%3h"; "%5h"; "%.0h"; "%.1h"; "%6.2h"; "%F"; "%2F"; "%4F"; "%.0F"; "%.1F"; "%#F"; "%f"; "%.1f" ]
  |> List.iter (fun c ->
         Printf.printf "%s %s\n" c (Digest.to_hex (Digest.string (String.concat "\n" (List.map (scan c) texts)))))
