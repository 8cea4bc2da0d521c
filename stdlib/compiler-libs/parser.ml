open Parser__engine
include Parser__tokens

exception Error

let refuse (lexbuf : Lexing.lexbuf) (place : Location.t) mistake =
  lexbuf.lex_start_p <- place.loc_start;
  if lexbuf.lex_curr_p != Lexing.dummy_pos then lexbuf.lex_curr_p <- place.loc_end;
  match mistake with
  | Some (Unclosed (opened, opening, closing)) -> raise (Syntaxerr.Error (Unclosed (opened, opening, place, closing)))
  | Some String_set -> raise (Syntaxerr.Error (Removed_string_set place))
  | None -> raise Error

(* Puts a lexeme at the buffer's present place in front of those [so_far], with what the lexer skipped before it. *)
let add (lexbuf : Lexing.lexbuf) (lexeme, parts) so_far =
  let ends = List.concat_map (fun (part : Location.t) -> [ part.loc_start; part.loc_end ]) parts in
  let before = Option.value (Hashtbl.find_opt skipped lexbuf.lex_start_p) ~default:[] in
  if before <> [] then Hashtbl.remove skipped lexbuf.lex_start_p;
  ((lexeme, (lexbuf.lex_start_p :: ends) @ [ lexbuf.lex_curr_p ]) :: before) @ so_far

let run (type a) (entry : a entry) next (lexbuf : Lexing.lexbuf) : a =
  let is_phrase = match entry with Phrase -> true | _ -> false in
  (* [at_last] says what an error at the last lexeme means. *)
  let conclude ?at_last:otherwise lexemes =
    match (parse entry (List.rev lexemes), otherwise) with
    | Parsed (tree, comments), _ ->
        misplaced := comments;
        tree
    | Refused { at_last = true; _ }, Some otherwise -> otherwise ()
    | Refused { place; mistake; _ }, _ -> refuse lexbuf place mistake
  in
  let rec gather so_far =
    match lexeme (next lexbuf) with
    | End_of_input, _ when is_phrase && so_far = [] -> raise End_of_file
    | ((End_of_input | Invalid), _) as last -> conclude (add lexbuf last so_far)
    | (Fixed ";;", _) as ending when is_phrase ->
        (* It may stand inside a structure, and then the phrase goes on. *)
        let so_far = add lexbuf ending so_far in
        conclude (add lexbuf (End_of_input, []) so_far) ~at_last:(fun () -> gather so_far)
    | token -> gather (add lexbuf token so_far)
    | exception failure ->
        (* A syntax error before the lexer's failure comes first. *)
        let trace = Printexc.get_raw_backtrace () in
        conclude (add lexbuf (Invalid, []) so_far) ~at_last:(fun () -> Printexc.raise_with_backtrace failure trace)
  in
  gather []

let implementation = run Implementation
let interface = run Interface
let toplevel_phrase = run Phrase
let use_file = run Phrases
let parse_core_type = run Type
let parse_expression = run Expression
let parse_pattern = run Pattern
let parse_module_type = run Module_type
let parse_module_expr = run Module_expr
let parse_any_longident = run Any_name
let parse_val_longident = run Value_name
let parse_constr_longident = run Constructor_name
let parse_mod_longident = run Module_path
let parse_mod_ext_longident = run Extended_module_path
let parse_mty_longident = run Type_name
