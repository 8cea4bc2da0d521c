(* The lexer gives the same tokens and positions however its buffer is filled, and reads no more than it needs. *)
open Lexing

let text =
  "#!/usr/bin/env ocaml\nlet \\#let ~x:y ?z: = 0x1Fg +. 1e3 (* one\n (* two *) *) '\n' 'a\n\
   # 40 \"other.ml\"\n\
   (** doc *) \"a\\\n  b\" {%e.f g|c\nd|g} .%[ let* mod != ## [@@@ >] _ effect\n"

let position p = Printf.sprintf "%s:%d:%d" p.pos_fname p.pos_lnum (p.pos_cnum - p.pos_bol)
let place (l : Location.t) = position l.loc_start ^ "-" ^ position l.loc_end

let show : Parser.token -> string = function
  | LIDENT s | LABEL s | OPTLABEL s | DOTOP s | LETOP s | INFIXOP0 s | INFIXOP3 s | HASHOP s -> s
  | INT (s, Some suffix) -> Printf.sprintf "%s with %c" s suffix
  | FLOAT (s, _) -> s
  | CHAR c -> Printf.sprintf "%C" c
  | STRING (s, inside, _) -> Printf.sprintf "%S at %s" s (place inside)
  | QUOTED_STRING_EXPR (name, at, s, inside, _) -> Printf.sprintf "%s at %s, %S at %s" name (place at) s (place inside)
  | EFFECT -> "the keyword"
  | _ -> "."

let tokens ?keyword_edition lexbuf =
  Lexer.init ?keyword_edition ();
  Location.init lexbuf "a.ml";
  Lexer.skip_hash_bang lexbuf;
  let rec all () =
    match Lexer.token lexbuf with
    | EOF -> List.map (fun (text, at) -> Printf.sprintf "%s comment %S" (place at) text) (Lexer.comments ())
    | token ->
        let line = place (Location.curr lexbuf) ^ " " ^ show token in
        line :: all ()
  in
  all ()

let by_bytes ?(asked = ref 0) text =
  from_function (fun bytes _ ->
      if !asked = String.length text then 0
      else begin
        Bytes.set bytes 0 text.[!asked];
        incr asked;
        1
      end)

let fault text =
  match tokens (by_bytes text) with
  | _ -> "none"
  | exception Lexer.Error (error, at) ->
      let what =
        match error with
        | Illegal_character c -> Printf.sprintf "character %C" c
        | Unterminated_string -> "string"
        | Unterminated_comment _ -> "comment"
        | Unterminated_string_in_comment (_, string) -> "string in comment at " ^ place string
        | Keyword_as_label word -> "label " ^ word
        | Invalid_literal word -> "literal " ^ word
        | Invalid_char_in_ident letter -> Printf.sprintf "letter %x" (Uchar.to_int letter)
        | _ -> "other"
      in
      what ^ " " ^ place at

let () =
  let whole = tokens (from_string text) in
  List.iter print_endline whole;
  Printf.printf "by bytes: %b\n" (tokens (by_bytes text) = whole);
  List.iter print_endline (tokens ~keyword_edition:(Some (5, 2), []) (from_string "effect"));
  List.iter (fun text -> print_endline (fault text)) [ "a \001"; "\n \"a"; "(* (* *)"; "(* \" *)"; "~in:"; "12ab"; "a\xd0\xb6" ];
  let asked = ref 0 in
  ignore (Parse.toplevel_phrase (by_bytes ~asked "module M = struct ;; end\n;; never read"));
  Printf.printf "a phrase took %d bytes\n" !asked
