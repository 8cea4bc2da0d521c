(* The tokens of [Parser], and what each is to the engine. *)

open Parser__engine

type token =
  | WITH | WHILE | WHEN | VIRTUAL | VAL | UNDERSCORE | UIDENT of string | TYPE | TRY | TRUE | TO | TILDE | THEN
  | STRUCT | STRING of (string * Location.t * string option) | STAR | SIG | SEMISEMI | SEMI | RPAREN | REC | RBRACKET
  | RBRACE | QUOTED_STRING_ITEM of (string * Location.t * string * Location.t * string option)
  | QUOTED_STRING_EXPR of (string * Location.t * string * Location.t * string option) | QUOTE | QUESTION | PRIVATE
  | PREFIXOP of string | PLUSEQ | PLUSDOT | PLUS | PERCENT | OR | OPTLABEL of string | OPEN | OF | OBJECT | NONREC
  | NEW | MUTABLE | MODULE | MINUSGREATER | MINUSDOT | MINUS | METHOD | METAOCAML_ESCAPE | METAOCAML_BRACKET_OPEN
  | METAOCAML_BRACKET_CLOSE | MATCH | LPAREN | LIDENT of string | LETOP of string | LET | LESSMINUS | LESS
  | LBRACKETPERCENTPERCENT | LBRACKETPERCENT | LBRACKETLESS | LBRACKETGREATER | LBRACKETBAR | LBRACKETATATAT
  | LBRACKETATAT | LBRACKETAT | LBRACKET | LBRACELESS | LBRACE | LAZY | LABEL of string
  | INT of (string * char option) | INITIALIZER | INHERIT | INFIXOP4 of string | INFIXOP3 of string
  | INFIXOP2 of string | INFIXOP1 of string | INFIXOP0 of string | INCLUDE | IN | IF | HASHOP of string | HASH
  | GREATERRBRACKET | GREATERRBRACE | GREATER | FUNCTOR | FUNCTION | FUN | FOR | FLOAT of (string * char option)
  | FALSE | EXTERNAL | EXCEPTION | EQUAL | EOL | EOF | END | ELSE | EFFECT | DOWNTO | DOTOP of string | DOTDOT | DOT
  | DONE | DOCSTRING of Docstrings.docstring | DO | CONSTRAINT | COMMENT of (string * Location.t) | COMMA
  | COLONGREATER | COLONEQUAL | COLONCOLON | COLON | CLASS | CHAR of char | BEGIN | BARRBRACKET | BARBAR | BAR | BANG
  | BACKQUOTE | ASSERT | AS | ANDOP of string | AND | AMPERSAND | AMPERAMPER

let keywords =
  [
    ("and", AND); ("as", AS); ("assert", ASSERT); ("begin", BEGIN); ("class", CLASS); ("constraint", CONSTRAINT);
    ("do", DO); ("done", DONE); ("downto", DOWNTO); ("effect", EFFECT); ("else", ELSE); ("end", END);
    ("exception", EXCEPTION); ("external", EXTERNAL); ("false", FALSE); ("for", FOR); ("fun", FUN);
    ("function", FUNCTION); ("functor", FUNCTOR); ("if", IF); ("in", IN); ("include", INCLUDE); ("inherit", INHERIT);
    ("initializer", INITIALIZER); ("lazy", LAZY); ("let", LET); ("match", MATCH); ("method", METHOD);
    ("module", MODULE); ("mutable", MUTABLE); ("new", NEW); ("nonrec", NONREC); ("object", OBJECT); ("of", OF);
    ("open", OPEN); ("or", OR); ("private", PRIVATE); ("rec", REC); ("sig", SIG); ("struct", STRUCT); ("then", THEN);
    ("to", TO); ("true", TRUE); ("try", TRY); ("type", TYPE); ("val", VAL); ("virtual", VIRTUAL); ("when", WHEN);
    ("while", WHILE); ("with", WITH);
  ]

let symbols =
  [
    ("&&", AMPERAMPER); ("&", AMPERSAND); ("`", BACKQUOTE); ("!", BANG); ("|", BAR); ("||", BARBAR);
    ("|]", BARRBRACKET); (":", COLON); ("::", COLONCOLON); (":=", COLONEQUAL); (":>", COLONGREATER); (",", COMMA);
    (".", DOT); ("..", DOTDOT); ("=", EQUAL); (">", GREATER); (">}", GREATERRBRACE); (">]", GREATERRBRACKET);
    ("#", HASH); ("{", LBRACE); ("{<", LBRACELESS); ("[", LBRACKET); ("[@", LBRACKETAT); ("[@@", LBRACKETATAT);
    ("[@@@", LBRACKETATATAT); ("[|", LBRACKETBAR); ("[>", LBRACKETGREATER); ("[<", LBRACKETLESS);
    ("[%", LBRACKETPERCENT); ("[%%", LBRACKETPERCENTPERCENT); ("<", LESS); ("<-", LESSMINUS); ("(", LPAREN);
    ("-", MINUS); ("-.", MINUSDOT); ("->", MINUSGREATER); ("%", PERCENT); ("+", PLUS); ("+.", PLUSDOT);
    ("+=", PLUSEQ); ("?", QUESTION); ("'", QUOTE); ("}", RBRACE); ("]", RBRACKET); (")", RPAREN); (";", SEMI);
    (";;", SEMISEMI); ("*", STAR); ("~", TILDE); ("_", UNDERSCORE);
  ]

let table pairs = Hashtbl.of_seq (List.to_seq pairs)
let by_spelling = table (keywords @ symbols)
let spellings = table (List.map (fun (text, token) -> (token, Fixed text)) (keywords @ symbols))

let spelled family name =
  match family with
  | Lower -> LIDENT name
  | Upper -> UIDENT name
  | Label -> LABEL name
  | Optional_label -> OPTLABEL name
  | Prefix -> PREFIXOP name
  | Comparison -> INFIXOP0 name
  | Concatenation -> INFIXOP1 name
  | Sum -> INFIXOP2 name
  | Product -> INFIXOP3 name
  | Power -> INFIXOP4 name
  | Hash_operator -> HASHOP name
  | Dot_operator -> DOTOP name
  | Let_operator -> LETOP name
  | And_operator -> ANDOP name

(* The lexeme of a token that the parser is given, and the places of its parts. *)
let lexeme token =
  let extension is_item (name, name_place, contents, contents_place, delimiter) =
    (Extension { is_item; name; contents; delimiter }, [ name_place; contents_place ])
  in
  let whole lexeme = (lexeme, []) in
  match token with
  | LIDENT name -> whole (Spelled (Lower, name))
  | UIDENT name -> whole (Spelled (Upper, name))
  | LABEL name -> whole (Spelled (Label, name))
  | OPTLABEL name -> whole (Spelled (Optional_label, name))
  | PREFIXOP name -> whole (Spelled (Prefix, name))
  | INFIXOP0 name -> whole (Spelled (Comparison, name))
  | INFIXOP1 name -> whole (Spelled (Concatenation, name))
  | INFIXOP2 name -> whole (Spelled (Sum, name))
  | INFIXOP3 name -> whole (Spelled (Product, name))
  | INFIXOP4 name -> whole (Spelled (Power, name))
  | HASHOP name -> whole (Spelled (Hash_operator, name))
  | DOTOP name -> whole (Spelled (Dot_operator, name))
  | LETOP name -> whole (Spelled (Let_operator, name))
  | ANDOP name -> whole (Spelled (And_operator, name))
  | INT (digits, suffix) -> whole (Integer (digits, suffix))
  | FLOAT (digits, suffix) -> whole (Float (digits, suffix))
  | CHAR char -> whole (Char char)
  | STRING (contents, place, delimiter) -> (String (contents, delimiter), [ place ])
  | QUOTED_STRING_EXPR parts -> extension false parts
  | QUOTED_STRING_ITEM parts -> extension true parts
  | EOF -> whole End_of_input
  | EOL | COMMENT _ | DOCSTRING _ | GREATERRBRACKET -> whole Invalid
  | _ -> whole (Option.value (Hashtbl.find_opt spellings token) ~default:Invalid)
