(* Expands [%tool] and [%cookie], and refuses any other extension. *)

open Parsetree

let expr self it =
  match it.pexp_desc with
  | Pexp_extension ({ txt = "tool"; _ }, _) -> Ast_helper.(Exp.constant (Const.string (Ast_mapper.tool_name ())))
  | Pexp_extension ({ txt = "cookie"; _ }, _) -> Option.get (Ast_mapper.get_cookie "given")
  | Pexp_extension ({ txt; loc }, _) -> Location.raise_errorf ~loc "No %s here" txt
  | _ -> Ast_mapper.default_mapper.expr self it

let () =
  Ast_mapper.register "rewriter" (fun arguments ->
      Ast_mapper.set_cookie "left" Ast_helper.(Exp.constant (Const.string (String.concat "," arguments)));
      { Ast_mapper.default_mapper with expr })
