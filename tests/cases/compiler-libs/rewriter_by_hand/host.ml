(* Runs the rewriter on a file, as a compiler would. *)

let () =
  Clflags.all_ppx := [ "./rewriter a b" ];
  Ast_mapper.set_cookie "given" Ast_helper.(Exp.constant (Const.int 42));
  let buffer = Lexing.from_string Sys.argv.(1) in
  Location.init buffer "input.ml";
  match Pparse.apply_rewriters_str ~tool_name:"host" (Parse.implementation buffer) with
  | [ { pstr_desc = Pstr_extension (node, _); _ } ] ->
      Location.print_report Format.std_formatter (Builtin_attributes.error_of_extension node)
  | tree ->
      Format.printf "%a@." Pprintast.structure tree;
      print_endline (Pprintast.string_of_expression (Option.get (Ast_mapper.get_cookie "left")))
