(* An LALR(1) driver for tables in the form that Berkeley yacc packs them. A table is a string of
   16-bit integers. The shifts and reductions of each state, and the gotos of each non-terminal, are
   sparse rows laid over one another in [table], where [check] tells which column a cell belongs to. *)

exception Parse_error
exception YYexit of Obj.t

(* A symbol that has been recognised, and the state that follows it. The bottom one is its own
   [below]. *)
type frame = { state : int; value : Obj.t; start : Lexing.position; stop : Lexing.position; below : frame }

(* The rule that is being reduced: its last symbol, and how many it has. *)
type parser_env = { mutable last : frame; mutable length : int }

type parse_tables = {
  actions : (parser_env -> Obj.t) array;
  transl_const : int array;
  transl_block : int array;
  lhs : string;
  len : string;
  defred : string;
  dgoto : string;
  sindex : string;
  rindex : string;
  gindex : string;
  tablesize : int;
  table : string;
  check : string;
  error_function : string -> unit;
  names_const : string;
  names_block : string;
}

let bottom position =
  let rec frame = { state = 0; value = Obj.repr (); start = position; stop = position; below = frame } in
  frame

let rec down n frame = if n <= 0 then frame else down (n - 1) frame.below
let idle () = { last = bottom Lexing.dummy_pos; length = 0 }

(* The parser whose actions are running; one of them may start another. *)
let running = ref (idle ())
let clear_parser () = running := idle ()
let peek_val env depth = Obj.obj (down depth env.last).value
let symbol n = down (!running.length - n) !running.last
let rhs_start_pos n = (symbol n).start
let rhs_end_pos n = (symbol n).stop
let symbol_end_pos () = !running.last.stop

let symbol_start_pos () =
  let rec earliest n frame found =
    if n = 0 then found else earliest (n - 1) frame.below (if frame.start = frame.stop then found else frame.start)
  in
  earliest !running.length !running.last (symbol_end_pos ())

let rhs_start n = (rhs_start_pos n).pos_cnum
let rhs_end n = (rhs_end_pos n).pos_cnum
let symbol_start () = (symbol_start_pos ()).pos_cnum
let symbol_end () = (symbol_end_pos ()).pos_cnum
let parse_error (_ : string) = ()

(* Tables *)

external unsigned_at : string -> int -> int = "%caml_string_get16"

let[@inline] entry table i = (unsigned_at table (2 * i) lxor 0x8000) - 0x8000
let absent = -1
let end_of_input = 0
let error_token = 256

let[@inline] look_up tables rows row column =
  let offset = entry rows row in
  let i = offset + column in
  if offset <> 0 && i >= 0 && i <= tables.tablesize && entry tables.check i = column then entry tables.table i
  else absent

let terminal tables token =
  if Obj.is_int token then tables.transl_const.(Obj.obj token) else tables.transl_block.(Obj.tag token)

(* Tracing *)

let tracing = ref false

let set_trace enabled =
  let previous = !tracing in
  tracing := enabled;
  previous

let trace state event = prerr_endline ("State " ^ string_of_int state ^ ": " ^ event)

let token_name tables token =
  let nth names n =
    let rec from start n =
      let stop = Bytes.index_from names start '\000' in
      if n = 0 then Bytes.sub_string names start (stop - start) else from (stop + 1) (n - 1)
    in
    try from 0 n with Not_found -> "<unknown token>"
  in
  if Obj.is_int token then nth (Bytes.unsafe_of_string tables.names_const) (Obj.obj token)
  else nth (Bytes.unsafe_of_string tables.names_block) (Obj.tag token)

(* Parsing *)

type parser = {
  tables : parse_tables;
  next_token : unit -> Obj.t;
  lexbuf : Lexing.lexbuf;
  env : parser_env;
  mutable lookahead : int;  (** A terminal, or [absent]. *)
  mutable token : frame;  (** The value and extent of the latest token. *)
  mutable quiet_for : int;  (** How many tokens must be shifted before another error is reported. *)
}

let read p top =
  let token = p.next_token () in
  let value = if Obj.is_int token then token else Obj.field token 0 in
  if !tracing then trace top.state ("read token " ^ token_name p.tables token);
  p.lookahead <- terminal p.tables token;
  p.token <- { top with value; start = p.lexbuf.lex_start_p; stop = p.lexbuf.lex_curr_p }

(* Ends only by an exception: the action of the start rule raises [YYexit]. *)
let rec step p top =
  let tables = p.tables in
  match entry tables.defred top.state with
  | 0 ->
    if p.lookahead = absent then read p top;
    let target = look_up tables tables.sindex top.state p.lookahead in
    if target <> absent then begin
      p.lookahead <- absent;
      if p.quiet_for > 0 then p.quiet_for <- p.quiet_for - 1;
      shift p top target
    end
    else
      let rule = look_up tables tables.rindex top.state p.lookahead in
      if rule <> absent then reduce p top rule
      else begin
        if p.quiet_for = 0 then tables.error_function "syntax error";
        recover p top
      end
  | rule -> reduce p top rule

and shift p top state =
  if !tracing then trace top.state ("shift to state " ^ string_of_int state);
  step p { p.token with state; below = top }

and reduce p top rule =
  if !tracing then trace top.state ("reduce by rule " ^ string_of_int rule);
  let tables = p.tables in
  let length = entry tables.len rule and nonterminal = entry tables.lhs rule in
  let first = down (length - 1) top in
  p.env.last <- top;
  p.env.length <- length;
  match tables.actions.(rule) p.env with
  | exception Parse_error -> recover p first
  | value ->
    let below = if length = 0 then top else first.below in
    let goto = look_up tables tables.gindex nonterminal below.state in
    let state = if goto = absent then entry tables.dgoto nonterminal else goto in
    step p { state; value; start = (if length = 0 then top.stop else first.start); stop = top.stop; below }

(* Until a token has been shifted after [error], it is tokens that are discarded, and not states. *)
and recover p top =
  if p.quiet_for < 3 then begin
    p.quiet_for <- 3;
    unwind p top
  end
  else if p.lookahead = end_of_input then raise Parse_error
  else begin
    p.lookahead <- absent;
    step p top
  end

and unwind p top =
  let target = look_up p.tables p.tables.sindex top.state error_token in
  if target <> absent then shift p top target
  else if top.below.below == top.below then raise Parse_error
  else unwind p top.below

let matches_lookahead = ref (fun (_ : Obj.t) -> false)
let is_current_lookahead token = !matches_lookahead (Obj.repr token)

(* The first terminal is not read: it is [start], which selects an entry point. *)
let yyparse tables start lexer (lexbuf : Lexing.lexbuf) =
  let outer = !running and base = bottom lexbuf.lex_curr_p in
  let env = { last = base; length = 0 } in
  let next_token () = Obj.repr (lexer lexbuf) in
  let p = { tables; next_token; lexbuf; env; lookahead = start; token = base; quiet_for = 0 } in
  running := env;
  try step p base
  with e -> (
    running := outer;
    match e with
    | YYexit result -> Obj.obj result
    | _ ->
      let lookahead = p.lookahead in
      (matches_lookahead := fun token -> terminal tables token = lookahead);
      raise e)
