(* Quotes the lines of a source that a place covers. *)

(* A source of which only a part may be at hand: [text] starts at the offset [origin]. *)
type source = { text : string; origin : int }

let of_lexbuf (buffer : Lexing.lexbuf) =
  { text = Bytes.sub_string buffer.lex_buffer 0 buffer.lex_buffer_len; origin = buffer.lex_abs_pos }

(* The lines from the one that starts at [start] to the one that holds [stop], each with its offset. *)
let rec lines text start stop =
  let ending = Option.value (String.index_from_opt text start '\n') ~default:(String.length text) in
  let line = Misc.normalise_eol (String.sub text start (ending - start)) in
  (start, line) :: (if ending + 1 < stop then lines text (ending + 1) stop else [])

let print { text; origin } out ({ loc_start; loc_end; _ } : Warnings.loc) =
  let line_start = loc_start.pos_bol - origin in
  let start = loc_start.pos_cnum - origin and stop = loc_end.pos_cnum - origin in
  if 0 <= line_start && line_start <= start && start < stop && stop <= String.length text then
    match lines text line_start stop with
    | [ (offset, line) ] ->
        let margin = Printf.sprintf "%d | " loc_start.pos_lnum in
        let indent = String.make (String.length margin + start - offset) ' ' in
        Format.fprintf out "%s%s@,%s@{<error>%s@}@," margin line indent (String.make (stop - start) '^')
    | several ->
        let row index (offset, line) =
          let inside column letter = if start <= offset + column && offset + column < stop then letter else '.' in
          (string_of_int (loc_start.pos_lnum + index), String.mapi inside line)
        in
        Format_doc.compat (Format_doc.pp_two_columns ~sep:"|" ~max_lines:10) out (List.mapi row several)
