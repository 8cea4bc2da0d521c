(* Parses each file that standard input names with OCaml's own parser. For each it writes a line, and then as many
   bytes as the line's first number says: the tree in binary form, or nothing if the file does not parse. The other
   numbers are the offsets of the documentation comments that get warning 50, or of the error. *)

let offsets = ref []

let note (place : Location.t) = offsets := place.loc_start.pos_cnum :: !offsets

let binary magic file tree = magic ^ Marshal.to_string (file : string) [] ^ Marshal.to_string tree []

let tree file =
  let lexbuf = Lexing.from_string (In_channel.with_open_bin file In_channel.input_all) in
  Location.init lexbuf file;
  if Filename.check_suffix file ".mli" then binary Config.ast_intf_magic_number file (Parse.interface lexbuf)
  else binary Config.ast_impl_magic_number file (Parse.implementation lexbuf)

let dump file =
  offsets := [];
  let bytes =
    try tree file with
    | Syntaxerr.Error error -> offsets := []; note (Syntaxerr.location_of_error error); ""
    | Lexer.Error (_, place) -> offsets := []; note place; ""
  in
  print_endline (String.concat " " (List.map string_of_int (String.length bytes :: List.sort compare !offsets)));
  print_string bytes

let () =
  ignore (Warnings.parse_options false "-a+50");
  (Location.warning_reporter :=
     fun place warning ->
       (match warning with Warnings.Unexpected_docstring _ -> note place | _ -> ());
       None);
  List.iter dump (In_channel.input_lines stdin)
