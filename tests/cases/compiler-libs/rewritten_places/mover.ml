(* Changes every place of a tree, in the way that its argument names. *)

let elsewhere (p : Lexing.position) = { p with pos_fname = "elsewhere.ml"; pos_lnum = p.pos_lnum + 100 }

let move way (place : Location.t) =
  match way with
  | "ghost" -> { place with loc_ghost = true }
  | "nowhere" -> Location.none
  | "elsewhere" -> { place with loc_start = elsewhere place.loc_start; loc_end = elsewhere place.loc_end }
  | _ -> place

let () = Ast_mapper.run_main (fun ways -> { Ast_mapper.default_mapper with location = (fun _ -> move (List.hd ways)) })
