let run entry lexbuf =
  Docstrings.init ();
  Lexer.init ?keyword_edition:(Option.map Clflags.parse_keyword_edition !Clflags.keyword_edition) ();
  match entry Lexer.token lexbuf with
  | tree ->
      let warn (place, is_unattached) = Location.prerr_warning place (Unexpected_docstring is_unattached) in
      List.iter warn !Parser__engine.misplaced;
      tree
  | exception (Parser.Error | Parsing.Parse_error | Syntaxerr.Escape_error) ->
      raise (Syntaxerr.Error (Other (Location.curr lexbuf)))

let implementation = run Parser.implementation
let interface = run Parser.interface
let toplevel_phrase = run Parser.toplevel_phrase
let use_file = run Parser.use_file
let core_type = run Parser.parse_core_type
let expression = run Parser.parse_expression
let pattern = run Parser.parse_pattern
let module_type = run Parser.parse_module_type
let module_expr = run Parser.parse_module_expr
let longident = run Parser.parse_any_longident
let val_ident = run Parser.parse_val_longident
let constr_ident = run Parser.parse_constr_longident
let simple_module_path = run Parser.parse_mod_longident
let extended_module_path = run Parser.parse_mod_ext_longident
let type_ident = run Parser.parse_mty_longident
