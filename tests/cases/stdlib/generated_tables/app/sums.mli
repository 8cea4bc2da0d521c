type token =
  | NUMBER of (
        int
)
  | PLUS
  | MINUS
  | SEMI
  | EOF

val file :
  (Lexing.lexbuf  -> token) -> Lexing.lexbuf -> int
