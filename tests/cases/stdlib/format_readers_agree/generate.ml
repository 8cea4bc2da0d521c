(* Writes a program with random literal formats, which checks that each is the value that the
   run-time parser gives, and prints a digest of them all. *)
let legacy_behavior = Sys.argv.(1) = "-no-strict-formats"
let pick options = List.nth options (Random.int (List.length options))
let letter letters = String.make 1 letters.[Random.int (String.length letters)]

(* Runs the parts from left to right. *)
let joined parts = List.fold_left (fun text part -> text ^ part ()) "" parts
let up_to most part () = joined (List.init (Random.int (most + 1)) (fun _ -> part))
let rarely part () = if Random.int 4 = 0 then part () else ""
let one_of letters () = letter letters
let just text () = text
let size () = pick [ "0"; "3"; "12"; "*" ]

let rec subject depth () =
  match Random.int 12 with
  | 0 when depth < 2 -> joined [ just "("; format (depth + 1); just "%)" ]
  | 1 when depth < 2 -> joined [ just "{"; format (depth + 1); just "%}" ]
  | 2 -> joined [ just "["; up_to 5 (one_of "^]-%@az\000\255"); just "]" ]
  | 3 -> joined [ one_of "lnL"; one_of "diuxXo" ]
  | _ -> letter "diuxXofeEgGFhHsSbBcClnLNatr%@!,"

and piece depth () =
  match Random.int 9 with
  | 0 -> pick [ "a"; "<"; "text" ]
  | 1 -> "@" ^ letter "[]{},; ?.\n@%<x"
  | 2 -> joined [ just "@"; one_of "[{"; (fun () -> pick [ "<hov 2>"; "<>"; "<v %d>"; "<%s" ]) ]
  | 3 -> joined [ (fun () -> pick [ "@;<"; "@<" ]); up_to 4 (one_of "12 -"); just ">" ]
  | _ ->
    let precision () = "." ^ size () in
    joined [ just "%"; rarely (just "_"); rarely (up_to 2 (one_of "0-+ #")); rarely size; rarely precision; subject depth ]

and format depth () = up_to 3 (piece depth) ()

let () =
  Random.init 1;
  Printf.printf
    {|let all = Buffer.create 1
let check (Format (literal, text) : _ format6) =
  let (Fmt_EBB parsed) = CamlinternalFormat.fmt_ebb_of_string ~legacy_behavior:%B text in
  if Obj.repr parsed <> Obj.repr literal then print_endline text;
  Buffer.add_string all (Marshal.to_string literal [ No_sharing ])
|}
    legacy_behavior;
  for _ = 1 to 600 do
    let text = format 0 () in
    match CamlinternalFormat.fmt_ebb_of_string ~legacy_behavior text with
    | _ -> Printf.printf "let () = check %S\n" text
    | exception Failure _ -> Printf.printf "let () = Buffer.add_string all %S\n" text
  done;
  print_endline "let () = print_endline (Digest.to_hex (Digest.string (Buffer.contents all)))"
