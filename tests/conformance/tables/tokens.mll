(* app/tokens.ml is what ocamllex makes of this file. *)
rule next = parse
  | ' '+ { next lexbuf }
  | '\n' { Lexing.new_line lexbuf; next lexbuf }
  | (['0'-'9']+ as digits) ('e' (['0'-'9']+ as zeros))?
      { Sums.NUMBER (int_of_string (digits ^ Option.fold zeros ~none:"" ~some:(fun n -> String.make (int_of_string n) '0'))) }
  | '+' { Sums.PLUS }
  | '-' { Sums.MINUS }
  | ';' { Sums.SEMI }
  | eof { Sums.EOF }
