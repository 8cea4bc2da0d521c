(* Builds a tree, and asks what is in it. *)

open Parsetree
open Ast_helper

let parse text = Parse.implementation (Lexing.from_string text)
let name text = Location.mknoloc (Longident.Lident text)

let () =
  let names = ref [] and default = Ast_iterator.default_iterator in
  let expr self it =
    (match it.pexp_desc with Pexp_ident { txt; _ } -> names := Longident.last txt :: !names | _ -> ());
    default.expr self it
  in
  let iterator = { default with expr } in
  iterator.structure iterator (parse "let f ?(x = a) = M.b [@c d] class c = object method m = e end");
  print_endline (String.concat " " (List.sort compare !names))

let () =
  let text = "module L = A.B open C let f (module P : S.T) = P.x + L.y + D.z let g = let module E = F (G) in E.v" in
  Depend.add_implementation Depend.String.Map.empty (parse text);
  print_endline (String.concat " " (Depend.String.Set.elements !Depend.free_structure_names))

let () =
  let place = Location.in_file "made.ml" in
  let made = with_default_loc place (fun () -> Exp.tuple [ Exp.ident (name "x") ]) in
  Printf.printf "%b %b\n" (made.pexp_loc = place) (!default_loc = Location.none);
  try Ast_invariants.structure [ Str.eval made ]
  with Syntaxerr.Error (Ill_formed_ast (at, _)) -> print_endline ("ill formed in " ^ at.loc_start.pos_fname)

let () =
  let typ = Typ.arrow Nolabel (Typ.constr (name "a") []) (Typ.constr (name "b") []) in
  Format.printf "%a@." Pprintast.core_type (Typ.varify_constructors [ Location.mknoloc "a" ] typ)

let () =
  let map = Result.get_ok (Build_path_prefix_map.decode_map "a%.b=/x::c=/x/y") in
  print_endline (String.concat " " Build_path_prefix_map.(encode_map map :: rewrite_all map "/x/y/z"));
  Printf.printf "%b\n" (Result.is_error (Build_path_prefix_map.decode_map "a%=b"))

let () =
  let comment text = Some (Docstrings.docstring text Location.none) in
  let docs = { Docstrings.docs_pre = comment "before"; docs_post = comment "" } in
  let attrs = [ Attr.mk (Location.mknoloc "ocaml.unboxed") (PStr []) ] in
  let { ptype_attributes; _ } = Type.mk ~attrs ~docs (Location.mknoloc "t") in
  List.iter (fun it -> print_endline it.attr_name.txt) ptype_attributes;
  Printf.printf "%b\n" (Attr_helper.has_no_payload_attribute "unboxed" ptype_attributes)
