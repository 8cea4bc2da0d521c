open Parsetree
open Ast_helper
include Ast_mapper__default
module Context = Ast_mapper__context

let map_opt = Option.map
let tool_name () = !Context.tool_name
let get_cookie name = Context.Names.find_opt name !Context.cookies
let set_cookie name value = Context.cookies := Context.Names.add name value !Context.cookies

let extension_of_error ({ kind; main; sub; _ } : Location.error) =
  let node ({ txt; loc } : Location.msg) details =
    let text = Const.string ~loc (Format.asprintf "%a" Format_doc.Doc.format txt) in
    (Location.mkloc "ocaml.error" loc, PStr (Str.eval (Exp.constant text) :: details))
  in
  if kind <> Report_error then invalid_arg "Ast_mapper.extension_of_error: the report is no error";
  node main (List.map (fun detail -> Str.extension (node detail [])) sub)

let attribute_of_warning loc text =
  Attr.mk (Location.mkloc "ocaml.ppwarning" loc) (PStr [ Str.eval ~loc (Exp.constant (Const.string ~loc text)) ])

(* What structures and signatures have in common. *)
type 'item items = {
  as_attribute : 'item -> attribute option;
  of_attribute : attribute -> 'item;
  of_extension : extension -> 'item;
}

let structures =
  {
    as_attribute = (function { pstr_desc = Pstr_attribute it; _ } -> Some it | _ -> None);
    of_attribute = (fun it -> Str.attribute it);
    of_extension = (fun it -> Str.extension it);
  }

let signatures =
  {
    as_attribute = (function { psig_desc = Psig_attribute it; _ } -> Some it | _ -> None);
    of_attribute = (fun it -> Sig.attribute it);
    of_extension = (fun it -> Sig.extension it);
  }

let split_context items tree =
  match Option.bind (List.nth_opt tree 0) items.as_attribute with
  | Some context when context.attr_name.txt = Context.name -> (Some context, List.tl tree)
  | _ -> (None, tree)

let add_context items ~tool_name tree = items.of_attribute (Context.current ~tool:tool_name) :: tree

let drop_context items ~restore tree =
  let context, rest = split_context items tree in
  if restore then Option.iter Context.restore context;
  rest

let add_ppx_context_str = add_context structures
let add_ppx_context_sig = add_context signatures
let drop_ppx_context_str = drop_context structures
let drop_ppx_context_sig = drop_context signatures

let rewrite items change tree =
  let context, tree = split_context items tree in
  Option.iter Context.restore context;
  let changed =
    try change tree
    with raised -> (
      match Location.error_of_exn raised with
      | Some (`Ok error) -> [ items.of_extension (extension_of_error error) ]
      | Some `Already_displayed -> [ items.of_extension (Location.mknoloc "ocaml.error", PStr []) ]
      | None -> Misc.reraise_preserving_backtrace raised ignore)
  in
  items.of_attribute (Context.passed_on context) :: changed

(* The mapper is made once the context is restored, so that making it can read cookies, and fail with a report. *)
let apply_made ~source ~target make =
  let through hook tree = (fun mapper -> hook mapper mapper tree) (make ()) in
  match Pparse__binary.read source with
  | Some (Implementation tree) ->
      Pparse__binary.write target (Implementation (rewrite structures (through (fun it -> it.structure)) tree))
  | Some (Interface tree) ->
      Pparse__binary.write target (Interface (rewrite signatures (through (fun it -> it.signature)) tree))
  | None -> failwith (source ^ " holds no parse tree of OCaml " ^ Config.version)

let apply ~source ~target mapper = apply_made ~source ~target (Fun.const mapper)

let run_main make =
  let fail message =
    prerr_endline message;
    exit 2
  in
  match List.rev (List.tl (Array.to_list Sys.argv)) with
  | target :: source :: others -> (
      try apply_made ~source ~target (fun () -> make (List.rev others)) with raised -> fail (Printexc.to_string raised))
  | _ -> fail (Printf.sprintf "Usage: %s [ARGUMENTS] INPUT OUTPUT" Sys.executable_name)

let register_function = ref (fun _ make -> run_main make)
let register name make = !register_function name make
