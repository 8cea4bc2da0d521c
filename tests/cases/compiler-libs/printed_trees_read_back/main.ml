(* Pprintast's text reads back as the same tree: for a sample, and for trees made by moving its nodes about. *)

open Parsetree
open Ast_helper

let default = Ast_mapper.default_mapper
let without_places = { default with location = (fun _ _ -> Location.none) }
let read text = without_places.structure without_places (Parse.implementation (Lexing.from_string text))
let mark = Attr.mk (Location.mknoloc "mark") (PStr [])

(* Remembers the nodes that may stand anywhere, and sometimes puts an earlier one, or a marked one, in a node's place. *)
let shuffling ~is_free ~marked visit =
  let seen = Dynarray.create () in
  fun self node ->
    let changed = visit self node in
    if not (is_free node) then changed
    else begin
      Dynarray.add_last seen node;
      match Random.int 8 with
      | 0 -> marked changed mark
      | 1 -> Dynarray.get seen (Random.int (Dynarray.length seen))
      | _ -> changed
    end

let shuffler =
  let anywhere _ = true in
  let expression it =
    match it.pexp_desc with Pexp_poly _ | Pexp_unreachable | Pexp_function (_, Some (Pcoerce _), _) -> false | _ -> true
  in
  let typ it = match it.ptyp_desc with Ptyp_poly _ | Ptyp_var _ | Ptyp_any -> false | _ -> true in
  let module_type it = match it.pmty_desc with Pmty_alias _ -> false | _ -> true in
  {
    default with
    expr = shuffling ~is_free:expression ~marked:Exp.attr default.expr;
    pat = shuffling ~is_free:anywhere ~marked:Pat.attr default.pat;
    typ = shuffling ~is_free:typ ~marked:Typ.attr default.typ;
    module_expr = shuffling ~is_free:anywhere ~marked:Mod.attr default.module_expr;
    module_type = shuffling ~is_free:module_type ~marked:Mty.attr default.module_type;
    class_expr = shuffling ~is_free:anywhere ~marked:Cl.attr default.class_expr;
    (* A scheme or a coercion can follow only a name. *)
    value_binding = (fun self it -> { (default.value_binding self it) with pvb_pat = it.pvb_pat });
  }

let reads_back item =
  let text = Pprintast.string_of_structure [ item ] in
  let is_same = try read text = [ item ] with Syntaxerr.Error _ | Lexer.Error _ -> false in
  if not is_same then print_endline text;
  is_same

let () =
  Random.init 15;
  let sample = read Sample.text in
  let count title items =
    Printf.printf "%s: %d of %d\n" title (List.length (List.filter reads_back items)) (List.length items)
  in
  count "as written" sample;
  count "shuffled" (List.concat (List.init 20 (fun _ -> shuffler.structure shuffler sample)));
  Printf.printf "as a whole: %b\n" (read (Pprintast.string_of_structure sample) = sample)
