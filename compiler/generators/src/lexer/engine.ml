(* Runs the automaton of a rule. Each table holds 16-bit numbers. *)

(* A project's -open flags may have hidden any name, and a bare module name would count as a use of
   the sibling that has it. *)
open Stdlib

type int = Stdlib.Int.t
type string = Stdlib.String.t
type 'a array = 'a Stdlib.Array.t
type 'a option = 'a Stdlib.Option.t = None | Some of 'a

type automaton = {
  classes : string;  (* The class of each byte, and then of the end of the input. *)
  width : int;  (* The number of classes. *)
  outcomes : string;  (* By state: twice (1 + the clause that it accepts, or 0), plus 1 if it leads nowhere. *)
  targets : string;  (* By state and class: 1 + the next state, or 0. *)
  effects : string;  (* By state and class: the program to run. Empty if there are no registers. *)
  programs : string array;  (* Pairs of a register and what it gets: 0 for nothing, 1 for here, or 2 + a register. *)
  entry : int;  (* The program that runs first. *)
  registers : int;
}

external number_at : string -> int -> int = "%caml_string_get16"

let perform automaton program (lexbuf : Stdlib.Lexing.lexbuf) position =
  let program = automaton.programs.(program) and registers = lexbuf.lex_mem in
  for index = 0 to (Stdlib.String.length program / 4) - 1 do
    registers.(number_at program (4 * index)) <-
      (match number_at program ((4 * index) + 2) with 0 -> -1 | 1 -> position | source -> registers.(source - 2))
  done

let start automaton (lexbuf : Stdlib.Lexing.lexbuf) =
  lexbuf.lex_start_pos <- lexbuf.lex_curr_pos;
  lexbuf.lex_last_pos <- lexbuf.lex_curr_pos;
  lexbuf.lex_last_action <- -1;
  if automaton.registers > 0 then begin
    if Stdlib.Array.length lexbuf.lex_mem < automaton.registers then
      lexbuf.lex_mem <- Stdlib.Array.make automaton.registers (-1);
    perform automaton automaton.entry lexbuf lexbuf.lex_curr_pos
  end;
  0

let finish (lexbuf : Stdlib.Lexing.lexbuf) =
  lexbuf.lex_curr_pos <- lexbuf.lex_last_pos;
  if lexbuf.lex_last_action < 0 then failwith "lexing: empty token";
  let previous = lexbuf.lex_curr_p in
  if previous != Stdlib.Lexing.dummy_pos then begin
    lexbuf.lex_start_p <- previous;
    lexbuf.lex_curr_p <- { previous with pos_cnum = lexbuf.lex_abs_pos + lexbuf.lex_curr_pos }
  end;
  lexbuf.lex_last_action

let rec visit automaton (lexbuf : Stdlib.Lexing.lexbuf) state position =
  let outcome = number_at automaton.outcomes (2 * state) in
  if outcome > 1 then begin
    lexbuf.lex_last_pos <- position;
    lexbuf.lex_last_action <- (outcome lsr 1) - 1
  end;
  let at_end = position >= lexbuf.lex_buffer_len in
  if outcome land 1 = 1 then finish lexbuf
  else if at_end && not lexbuf.lex_eof_reached then begin
    lexbuf.lex_curr_pos <- position;
    lnot state
  end
  else
    let symbol = if at_end then 256 else Stdlib.Char.code (Stdlib.Bytes.get lexbuf.lex_buffer position) in
    let cell = 2 * ((state * automaton.width) + number_at automaton.classes (2 * symbol)) in
    match number_at automaton.targets cell with
    | 0 -> finish lexbuf
    | target ->
        let position = if at_end then position else position + 1 in
        if at_end then lexbuf.lex_eof_reached <- false;
        if automaton.registers > 0 && number_at automaton.effects cell > 0 then
          perform automaton (number_at automaton.effects cell) lexbuf position;
        visit automaton lexbuf (target - 1) position

(* The clause that matches. A negative result asks for more input, and is then given to [resume]. *)
let run automaton state (lexbuf : Stdlib.Lexing.lexbuf) = visit automaton lexbuf state lexbuf.lex_curr_pos

let resume request (lexbuf : Stdlib.Lexing.lexbuf) =
  lexbuf.refill_buff lexbuf;
  lnot request

(* The ends of variables, and their values. *)
let after_start (lexbuf : Stdlib.Lexing.lexbuf) count = lexbuf.lex_start_pos + count
let before_end (lexbuf : Stdlib.Lexing.lexbuf) count = lexbuf.lex_curr_pos - count
let register (lexbuf : Stdlib.Lexing.lexbuf) index = lexbuf.lex_mem.(index)
let char (lexbuf : Stdlib.Lexing.lexbuf) index = Stdlib.Bytes.get lexbuf.lex_buffer index
let string (lexbuf : Stdlib.Lexing.lexbuf) first stop = Stdlib.Bytes.sub_string lexbuf.lex_buffer first (stop - first)
let char_opt lexbuf index = if index < 0 then None else Some (char lexbuf index)
let string_opt lexbuf first stop = if first < 0 then None else Some (string lexbuf first stop)
