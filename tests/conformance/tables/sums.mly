/* app/sums.ml and app/sums.mli are what ocamlyacc makes of this file. */
%{
let parse_error message = print_endline message
let report what = Printf.printf "%s at %d-%d\n" what (Parsing.symbol_start ()) (Parsing.symbol_end ())
%}
%token <int> NUMBER
%token PLUS MINUS SEMI EOF
%start file
%type <int> file
%%
file: lines EOF { $1 };
lines: { report "start"; 0 } | lines line { $1 + 1 };
line: sum SEMI { report (string_of_int $1) } | error SEMI { report "skipped" };
sum: term { $1 } | sum PLUS term { if $3 = 13 then raise Parsing.Parse_error else $1 + $3 };
term: sign NUMBER { report (Printf.sprintf "term from %d" (Parsing.rhs_start 1)); $1 * $2 };
sign: { 1 } | MINUS { -1 };
