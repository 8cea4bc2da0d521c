(* Places, documents and reports, in the forms that OCaml's own library prints. *)

let out = Format.std_formatter
let source = "let abc = 1\n  + 2345\n + 3333333\n"
let at pos_lnum pos_bol pos_cnum = { Lexing.pos_fname = "a.ml"; pos_lnum; pos_bol; pos_cnum }
let from loc_start loc_end = { Location.loc_start; loc_end; loc_ghost = false }
let short = from (at 1 0 4) (at 1 0 7)
let long = from (at 1 0 4) (at 3 21 26)

let error =
  let sub = [ Location.msg ~loc:long "a detail"; Location.msg "another" ] in
  let footnote () = Some (Format_doc.doc_printf "a footnote") in
  Location.errorf ~loc:short ~sub ~footnote "bad %a@\nline %d" Misc.Style.inline_code "abc" 2

exception Own of int

let () =
  List.iter (Format.printf "%a@." Location.print_loc) [ short; long; Location.none; Location.in_file "//toplevel//" ];
  Location.print_report out error;
  Location.input_name := "a.ml";
  Location.input_lexbuf := Some (Lexing.from_string source);
  Location.report_exception out (Location.Error error);
  Location.register_error_of_exn (function Own n -> Some (Location.errorf ~loc:short "own %d" n) | _ -> None);
  Location.report_exception out (Own 3);
  try Location.report_exception out Exit with Exit -> Format.printf "raised again@."

let () =
  Location.formatter_for_warnings := out;
  let warn setting =
    ignore (Warnings.parse_options false setting);
    Location.prerr_warning short (Preprocessor setting)
  in
  List.iter warn [ "-a"; "+20..23"; "-x"; "preprocessor"; "@22" ];
  (try Warnings.check_fatal () with Warnings.Errors -> Format.printf "fatal@.");
  Warnings.parse_alert_option "-all+kept";
  List.iter (fun kind -> Location.alert ~kind short "an alert") [ "dropped"; "kept" ];
  try ignore (Warnings.parse_options false "+?") with Arg.Bad _ -> Format.printf "malformed@."

let () =
  let numbers = Format_doc.(pp_print_list ~pp_sep:comma pp_print_int) in
  let document = Format_doc.doc_printf "@[<hov 2>%s:@ %a@]" "numbers" numbers (List.init 12 (( * ) 111)) in
  let narrow margin =
    Format.set_geometry ~max_indent:(margin - 5) ~margin;
    Format.printf "%a@." Format_doc.Doc.format document
  in
  List.iter narrow [ 78; 24 ];
  Format_doc.Doc.(Format.printf "%a@." format (msg "%a|%5.1f" (Fun.flip (list ~sep:(char '-') int)) [ 1; 2 ] 2.));
  List.iter (fun tag -> Format.printf "%d@." (Btype.hash_variant tag)) [ "A"; "Hello"; "a_very_long_name" ]
