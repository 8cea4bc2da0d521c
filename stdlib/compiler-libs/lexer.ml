open Lexing
open Parser__engine
open Parser__tokens

type error =
  | Illegal_character of char
  | Illegal_escape of string * string option
  | Reserved_sequence of string * string option
  | Unterminated_comment of Location.t
  | Unterminated_string
  | Unterminated_string_in_comment of Location.t * Location.t
  | Empty_character_literal
  | Keyword_as_label of string
  | Capitalized_label of string
  | Invalid_literal of string
  | Invalid_directive of string * string option
  | Invalid_encoding of string
  | Invalid_char_in_ident of Uchar.t
  | Non_lowercase_delimiter of string
  | Capitalized_raw_identifier of string
  | Unknown_keyword of string

exception Error of error * Location.t

let print_warnings = ref true
let handle_docstrings = ref true

(* Keywords *)

let first_version = function
  | "class" | "constraint" | "inherit" | "initializer" | "method" | "new" | "object" | "private" | "virtual" -> (1, 0)
  | "assert" | "lazy" -> (1, 6)
  | "nonrec" -> (4, 2)
  | "effect" -> (5, 3)
  | _ -> (0, 0)

let edition = ref (None, [])
let is_added word = List.mem word (snd !edition)
let is_in_edition word = Option.fold (fst !edition) ~none:true ~some:(fun it -> first_version word <= it) || is_added word

let is_keyword word =
  let is_operator = List.mem word [ "mod"; "land"; "lor"; "lxor"; "lsl"; "lsr"; "asr" ] in
  is_operator || is_added word || (List.mem_assoc word keywords && is_in_edition word)

(* Reading the buffer *)

(* The fault that more input may mend, while more is being read. *)
let pending = ref None
let in_comment () = !pending = Some Open_comment || !pending = Some Open_string_in_comment
let in_string () = !pending = Some Open_string || !pending = Some Open_string_in_comment
let unread lexbuf = lexbuf.lex_buffer_len - lexbuf.lex_curr_pos
let byte_at lexbuf offset = Bytes.get lexbuf.lex_buffer (lexbuf.lex_curr_pos + offset)

(* Reads once, or if much is waiting then as much again, so that a long comment is not scanned anew at each read. *)
let refill lexbuf =
  let wanted = if unread lexbuf < 4096 then 0 else 2 * unread lexbuf in
  lexbuf.lex_start_pos <- lexbuf.lex_curr_pos;
  lexbuf.refill_buff lexbuf;
  while unread lexbuf < wanted && not lexbuf.lex_eof_reached do
    lexbuf.refill_buff lexbuf
  done

(* Whether more input could not change a lexeme. This asks for no more than its line, since someone may be typing. *)
let is_settled lexbuf { lexeme; stop; _ } =
  let rec line_ends offset = offset < unread lexbuf && (byte_at lexbuf offset = '\n' || line_ends (offset + 1)) in
  match lexeme with
  | _ when lexbuf.lex_eof_reached -> true
  | Newline | Fixed ";;" -> true
  | Fault ((Open_comment | Open_string | Open_string_in_comment), _) -> false
  | Fixed "'" when unread lexbuf < stop + 2 -> false
  | _ -> unread lexbuf > stop + 1024 || line_ends stop

let rec next_lexeme lexbuf =
  let starts_line = lexbuf.lex_curr_p.pos_cnum = lexbuf.lex_curr_p.pos_bol in
  let found = scan lexbuf.lex_buffer lexbuf.lex_curr_pos lexbuf.lex_buffer_len ~starts_line in
  if is_settled lexbuf found then found
  else begin
    pending := (match found.lexeme with Fault (fault, _) -> Some fault | _ -> None);
    Fun.protect (fun () -> refill lexbuf) ~finally:(fun () -> pending := None);
    next_lexeme lexbuf
  end

(* The position of the unread byte at [offset]. *)
let position_at lexbuf offset =
  let here = lexbuf.lex_curr_p and origin = lexbuf.lex_abs_pos + lexbuf.lex_curr_pos in
  let line = ref here.pos_lnum and line_start = ref here.pos_bol in
  for index = 0 to offset - 1 do
    if byte_at lexbuf index = '\n' then begin
      incr line;
      line_start := origin + index + 1
    end
  done;
  if with_positions lexbuf then { here with pos_lnum = !line; pos_bol = !line_start; pos_cnum = origin + offset } else here

let place_at lexbuf (start, stop) =
  { Location.loc_start = position_at lexbuf start; loc_end = position_at lexbuf stop; loc_ghost = false }

(* Makes these unread bytes the buffer's lexeme. *)
let consume lexbuf start stop =
  let place = place_at lexbuf (start, stop) in
  lexbuf.lex_start_p <- place.loc_start;
  lexbuf.lex_curr_p <- place.loc_end;
  lexbuf.lex_start_pos <- lexbuf.lex_curr_pos + start;
  lexbuf.lex_curr_pos <- lexbuf.lex_curr_pos + stop;
  place

let skip_hash_bang lexbuf =
  let rec has count = unread lexbuf >= count || ((not lexbuf.lex_eof_reached) && (refill lexbuf; has count)) in
  let is_at offset text =
    has (offset + String.length text)
    && Bytes.sub_string lexbuf.lex_buffer (lexbuf.lex_curr_pos + offset) (String.length text) = text
  in
  let rec find text offset =
    if is_at offset text then Some (offset + String.length text)
    else if has (offset + 1) then find text (offset + 1)
    else None
  in
  let end_of_script offset =
    match find "!" offset with Some next when is_at (next - 2) "\n!#\n" -> Some (next + 2) | _ -> None
  in
  match if is_at 0 "#!" then find "\n" 0 else None with
  | Some line_end -> ignore (consume lexbuf 0 (Option.value (end_of_script line_end) ~default:line_end))
  | None -> ()

(* Tokens *)

let warn lexbuf (number, range) =
  let give = Location.prerr_warning (place_at lexbuf range) in
  match number with
  | 1 when !print_warnings -> give Comment_start
  | 2 -> give Comment_not_end
  | 14 -> give Illegal_backslash
  | _ -> ()

let error_of fault ~text ~message place parts =
  let inside before after = String.sub text before (String.length text - before - after) in
  match fault with
  | Character -> Illegal_character text.[0]
  | Escape -> Illegal_escape (text, Some message)
  | Open_comment -> Unterminated_comment place
  | Open_string -> Unterminated_string
  | Open_string_in_comment -> Unterminated_string_in_comment (place, List.hd parts)
  | Empty_character -> Empty_character_literal
  | Keyword_label -> Keyword_as_label (inside 1 1)
  | Capital_label -> Capitalized_label (inside 1 1)
  | Literal -> Invalid_literal text
  | Encoding -> Invalid_encoding text
  | Letter -> Invalid_char_in_ident (Scanf.sscanf message "%_[^+]+%x" Uchar.of_int)
  | Capital_raw_identifier -> Capitalized_raw_identifier (inside 2 0)

let rec token_with_comments lexbuf =
  let { lexeme; start; stop; parts; warnings } = next_lexeme lexbuf in
  List.iter (warn lexbuf) warnings;
  let parts = List.map (place_at lexbuf) parts in
  (* As with OCaml's lexer, the buffer is left at the closing sign of a comment that holds more than stars. *)
  let has_words = match lexeme with Comment text | Doc text -> String.exists (( <> ) '*') text | _ -> false in
  let loc_start = position_at lexbuf start in
  let place = { (consume lexbuf (if has_words then stop - 2 else start) stop) with loc_start } in
  match lexeme with
  | Fixed word -> if is_in_edition word then Hashtbl.find by_spelling word else LIDENT word
  | Spelled (Lower, word) when is_added word && Lexing.lexeme lexbuf = word -> raise (Error (Unknown_keyword word, place))
  | Spelled (family, name) -> spelled family name
  | Newline -> EOL
  | Integer (digits, suffix) -> INT (digits, suffix)
  | Float (digits, suffix) -> FLOAT (digits, suffix)
  | Char char -> CHAR char
  | String (contents, delimiter) -> STRING (contents, List.hd parts, delimiter)
  | Extension { is_item; name; contents; delimiter } ->
      let parts = (name, List.nth parts 0, contents, List.nth parts 1, delimiter) in
      if is_item then QUOTED_STRING_ITEM parts else QUOTED_STRING_EXPR parts
  | Comment text -> COMMENT (text, place)
  | Doc text when !handle_docstrings -> DOCSTRING (Docstrings.docstring text place)
  | Doc text -> COMMENT ((if text = "" then "" else "*" ^ text), place)
  | Directive (line, pos_fname) ->
      let pos_cnum = place.loc_end.pos_cnum in
      if with_positions lexbuf then lexbuf.lex_curr_p <- { pos_fname; pos_lnum = line - 1; pos_bol = pos_cnum; pos_cnum };
      token_with_comments lexbuf
  | End_of_input | Invalid ->
      (* A terminal may give more after an end of file. *)
      lexbuf.lex_eof_reached <- false;
      EOF
  | Fault (fault, message) ->
      let error = error_of fault ~text:(Lexing.lexeme lexbuf) ~message place parts in
      if List.mem fault [ Open_comment; Open_string; Open_string_in_comment ] then
        ignore (consume lexbuf (unread lexbuf) (unread lexbuf));
      raise (Error (error, place))

let passed = ref []
let comments () = List.rev !passed
let preprocessor = ref (ignore, Fun.id)
let set_preprocessor start filter = preprocessor := (start, filter)

let init ?(keyword_edition = (None, [])) () =
  edition := keyword_edition;
  passed := [];
  Hashtbl.reset skipped;
  fst !preprocessor ()

let token lexbuf =
  let rec after trivia ~has_doc =
    match snd !preprocessor token_with_comments lexbuf with
    | EOL -> after ((Newline, []) :: trivia) ~has_doc
    | COMMENT (text, place) ->
        passed := (text, place) :: !passed;
        after ((Comment "", []) :: trivia) ~has_doc
    | DOCSTRING comment ->
        let text = Docstrings.docstring_body comment and place = Docstrings.docstring_loc comment in
        passed := ("*" ^ text, place) :: !passed;
        after ((Doc text, [ place.loc_start; place.loc_end ]) :: trivia) ~has_doc:true
    | token ->
        if has_doc then Hashtbl.replace skipped lexbuf.lex_start_p trivia;
        token
  in
  after [] ~has_doc:false

(* Errors *)

let report error loc =
  let say format = Location.errorf ~loc format in
  let because = Option.fold ~none:"" ~some:(( ^ ) ": ") in
  match error with
  | Illegal_character char -> say "The character %s has no meaning outside strings and comments" (Char.escaped char)
  | Illegal_escape (text, reason) -> say "The escape %s stands for nothing%s" text (because reason)
  | Reserved_sequence (text, reason) -> say "The sign %s is reserved%s" text (because reason)
  | Unterminated_comment _ -> say "This comment is never closed"
  | Unterminated_string -> say "This string is never closed"
  | Unterminated_string_in_comment (_, string) ->
      let sub = [ Location.msg ~loc:string "the string opens here" ] in
      Location.errorf ~loc ~sub "A string in this comment is never closed, so the comment is not either"
  | Empty_character_literal -> say "There is no character between these quotes"
  | Keyword_as_label word -> say "%s is a keyword, so no label can have that name" word
  | Capitalized_label word -> say "%s is capitalised, so no label can have that name" word
  | Invalid_literal text -> say "%s is neither a number nor a name" text
  | Invalid_directive (text, reason) -> say "The line directive %S cannot be read%s" text (because reason)
  | Invalid_encoding text -> say "The name %S is not valid UTF-8" text
  | Invalid_char_in_ident letter -> say "A name cannot have the character U+%04X" (Uchar.to_int letter)
  | Non_lowercase_delimiter word -> say "%s has capitals, so it cannot delimit a string" word
  | Capitalized_raw_identifier word -> say "%s is capitalised, so it cannot be a raw identifier" word
  | Unknown_keyword word -> say "%s was made a keyword, and has no meaning as one" word

let () = Location.register_error_of_exn (function Error (error, loc) -> Some (report error loc) | _ -> None)
