(* Lexing and Parsing run the tables of ocamllex and ocamlyacc: registers, refills, positions and recovery. *)

let parse lexbuf =
  match Sums.file Tokens.next lexbuf with
  | count -> Printf.printf "%d lines, ending on line %d\n" count lexbuf.Lexing.lex_curr_p.pos_lnum
  | exception Parsing.Parse_error -> Printf.printf "gave up, at the end: %b\n" (Parsing.is_current_lookahead Sums.EOF)
  | exception Failure message -> print_endline message

let byte_by_byte text =
  let next = Seq.to_dispenser (String.to_seq text) in
  Lexing.from_function (fun chunk _ -> Option.fold (next ()) ~none:0 ~some:(fun c -> Bytes.set chunk 0 c; 1))

let () =
  List.iter
    (fun text -> parse (Lexing.from_string text))
    [ "1 + -2e3;\n 4;"; "1 + + 2 3; 4; + ;5;"; "1 + 13 + 2; 7;"; "1 +"; "1e;"; "" ];
  parse (byte_by_byte (String.make 1020 ' ' ^ "000012e2 +" ^ String.make 3000 '0' ^ "7e1;"))
