type t = { loc_start : Lexing.position; loc_end : Lexing.position; loc_ghost : bool }
type 'a loc = { txt : 'a; loc : t }

let in_file pos_fname =
  let nowhere = { Lexing.dummy_pos with pos_fname } in
  { loc_start = nowhere; loc_end = nowhere; loc_ghost = true }

let none = in_file "_none_"
let init (buffer : Lexing.lexbuf) pos_fname = buffer.lex_curr_p <- { pos_fname; pos_lnum = 1; pos_bol = 0; pos_cnum = 0 }
let curr (buffer : Lexing.lexbuf) = { loc_start = buffer.lex_start_p; loc_end = buffer.lex_curr_p; loc_ghost = false }
let mkloc txt loc = { txt; loc }
let mknoloc txt = mkloc txt none
