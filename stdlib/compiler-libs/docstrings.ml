open Parsetree

(* A field's claim to a comment is final, while two items may both take one. *)
type owner = Nobody | Field | Item

type docstring = { body : string; place : Location.t; mutable owner : owner; mutable items_beside : int }
type docs = { docs_pre : docstring option; docs_post : docstring option }
type info = docstring option
type text = docstring list

let docstring body place = { body; place; owner = Nobody; items_beside = 0 }
let docstring_body comment = comment.body
let docstring_loc comment = comment.place
let empty_docs = { docs_pre = None; docs_post = None }
let empty_info = None
let empty_text = []
let empty_text_lazy = lazy []

let attribute name { body; place; _ } =
  let literal = Pexp_constant { pconst_desc = Pconst_string (body, place, None); pconst_loc = place } in
  let text = { pexp_desc = literal; pexp_loc = place; pexp_loc_stack = []; pexp_attributes = [] } in
  let attr_payload = PStr [ { pstr_desc = Pstr_eval (text, []); pstr_loc = place } ] in
  { attr_name = Location.mknoloc name; attr_payload; attr_loc = place }

let docs_attr = attribute "ocaml.doc"
let info_attr = docs_attr
let text_attr = attribute "ocaml.text"
let written make = List.filter_map (fun comment -> if comment.body = "" then None else Some (make comment))
let add_info_attrs info attributes = attributes @ written info_attr (Option.to_list info)
let add_docs_attrs docs attributes =
  written docs_attr (Option.to_list docs.docs_pre) @ add_info_attrs docs.docs_post attributes
let add_text_attrs text attributes = written text_attr text @ attributes

type relation = Before | After | Floating | Leading | Trailing

let recorded : (relation * Lexing.position, docstring list) Hashtbl.t = Hashtbl.create 16
let registered = Queue.create ()

let init () =
  Hashtbl.reset recorded;
  Queue.clear registered

let register comment = Queue.add comment registered

let warn_bad_docstrings () =
  let check comment =
    let is_unattached = comment.owner = Nobody in
    if is_unattached || (comment.owner = Item && comment.items_beside > 1) then
      Location.prerr_warning comment.place (Unexpected_docstring is_unattached)
  in
  Queue.iter check registered

let record relation position comments = if comments <> [] then Hashtbl.replace recorded (relation, position) comments
let set_pre_docstrings = record Before
let set_post_docstrings = record After
let set_floating_docstrings = record Floating
let set_pre_extra_docstrings = record Leading
let set_post_extra_docstrings = record Trailing
let at relation position = Option.value (Hashtbl.find_opt recorded (relation, position)) ~default:[]
let free relation position = List.filter (fun comment -> comment.owner <> Field) (at relation position)

let take_nearest owner relation position =
  let nearest = List.nth_opt (free relation position) 0 in
  Option.iter (fun comment -> comment.owner <- owner) nearest;
  nearest

let take_all relation position =
  let comments = free relation position in
  List.iter (fun comment -> comment.owner <- Item) comments;
  comments

module WithMenhir = struct
  let mark_rhs_docs first last =
    List.iter (fun comment -> comment.items_beside <- comment.items_beside + 1) (at Before first @ at After last)

  let rhs_docs first last =
    mark_rhs_docs first last;
    { docs_pre = take_nearest Item Before first; docs_post = take_nearest Item After last }

  let rhs_docs_lazy first last = lazy (rhs_docs first last)
  let rhs_info = take_nearest Field After
  let rhs_text = take_all Floating
  let rhs_text_lazy position = lazy (rhs_text position)
  let rhs_pre_extra_text = take_all Leading
  let rhs_post_extra_text = take_all Trailing
  let rhs_post_text = take_all After
  let mark_symbol_docs (first, last) = mark_rhs_docs first last
  let symbol_docs (first, last) = rhs_docs first last
  let symbol_docs_lazy (first, last) = rhs_docs_lazy first last
  let symbol_info = rhs_info
  let symbol_text = rhs_text
  let symbol_text_lazy = rhs_text_lazy
  let symbol_pre_extra_text = rhs_pre_extra_text
  let symbol_post_extra_text = rhs_post_extra_text
end

open Parsing

let rule () = (symbol_start_pos (), symbol_end_pos ())
let symbol_docs () = WithMenhir.symbol_docs (rule ())
let symbol_docs_lazy () = WithMenhir.symbol_docs_lazy (rule ())
let mark_symbol_docs () = WithMenhir.mark_symbol_docs (rule ())
let symbol_info () = WithMenhir.symbol_info (symbol_end_pos ())
let symbol_text () = WithMenhir.symbol_text (symbol_start_pos ())
let symbol_text_lazy () = WithMenhir.symbol_text_lazy (symbol_start_pos ())
let symbol_pre_extra_text () = WithMenhir.symbol_pre_extra_text (symbol_start_pos ())
let symbol_post_extra_text () = WithMenhir.symbol_post_extra_text (symbol_end_pos ())
let rhs_docs first last = WithMenhir.rhs_docs (rhs_start_pos first) (rhs_end_pos last)
let rhs_docs_lazy first last = WithMenhir.rhs_docs_lazy (rhs_start_pos first) (rhs_end_pos last)
let mark_rhs_docs first last = WithMenhir.mark_rhs_docs (rhs_start_pos first) (rhs_end_pos last)
let rhs_info symbol = WithMenhir.rhs_info (rhs_end_pos symbol)
let rhs_text symbol = WithMenhir.rhs_text (rhs_start_pos symbol)
let rhs_text_lazy symbol = WithMenhir.rhs_text_lazy (rhs_start_pos symbol)
let rhs_pre_extra_text symbol = WithMenhir.rhs_pre_extra_text (rhs_start_pos symbol)
let rhs_post_extra_text symbol = WithMenhir.rhs_post_extra_text (rhs_end_pos symbol)
let rhs_post_text symbol = WithMenhir.rhs_post_text (rhs_end_pos symbol)
