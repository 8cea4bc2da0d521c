(* The parser takes tokens from any function: this one drops some, and makes others up. *)
open Parsetree

let text = "(** Kept. *)\nlet a = VERSION\n#if\nlet broken = ) (\n#end\nlet b = \"two\" (** Too. *)"

let rec next lexbuf : Parser.token =
  match Lexer.token lexbuf with
  | UIDENT "VERSION" -> INT ("503", None)
  | HASH ->
      while Lexer.token lexbuf <> END do () done;
      next lexbuf
  | token -> token

let describe { pvb_pat; pvb_expr; pvb_attributes; pvb_loc; _ } =
  match (pvb_pat.ppat_desc, pvb_expr.pexp_desc) with
  | Ppat_var name, Pexp_constant { pconst_desc = Pconst_integer (value, _) | Pconst_string (value, _, _); _ } ->
      Printf.printf "%s = %s on line %d, with %d comment\n" name.txt value pvb_loc.loc_start.pos_lnum (List.length pvb_attributes)
  | _ -> ()

let of_list tokens =
  let rest = ref tokens in
  fun _ -> match !rest with [] -> Parser.EOF | token :: later -> rest := later; token

let () =
  Lexer.init ();
  Parser.implementation next (Lexing.from_string text)
  |> List.iter (function { pstr_desc = Pstr_value (_, all); _ } -> List.iter describe all | _ -> ());
  (match Parser.parse_expression (of_list [ LIDENT "let"; INFIXOP1 "any text"; LIDENT "" ]) (Lexing.from_string "") with
  | { pexp_desc = Pexp_apply ({ pexp_desc = Pexp_ident { txt = Lident operator; _ }; _ }, [ _; _ ]); _ } -> print_endline operator
  | _ -> ());
  try ignore (Parser.implementation (of_list [ LET; EOL ]) (Lexing.from_string ""))
  with Parser.Error -> print_endline "refused"
