type position = {
  pos_fname : string;
  pos_lnum : int;
  pos_bol : int;
  pos_cnum : int;
}

type lexbuf = {
  refill_buff : lexbuf -> unit;
  mutable lex_buffer : bytes;
  mutable lex_buffer_len : int;
  mutable lex_abs_pos : int;
  mutable lex_start_pos : int;
  mutable lex_curr_pos : int;
  mutable lex_last_pos : int;
  mutable lex_last_action : int;
  mutable lex_eof_reached : bool;
  mutable lex_mem : int array;
  mutable lex_start_p : position;
  mutable lex_curr_p : position;
}

type lex_tables = {
  lex_base : string;
  lex_backtrk : string;
  lex_default : string;
  lex_trans : string;
  lex_check : string;
  lex_base_code : string;
  lex_backtrk_code : string;
  lex_default_code : string;
  lex_trans_code : string;
  lex_check_code : string;
  lex_code : string;
}

external run : lex_tables -> int -> lexbuf -> int = "caml_lex_engine"
external run_with_registers : lex_tables -> int -> lexbuf -> int = "caml_new_lex_engine"

let dummy_pos = { pos_fname = ""; pos_lnum = 0; pos_bol = 0; pos_cnum = -1 }
let first_pos = { pos_fname = ""; pos_lnum = 1; pos_bol = 0; pos_cnum = 0 }

(* A buffer that tracks no positions holds [dummy_pos] itself. *)
let with_positions lexbuf = lexbuf.lex_curr_p != dummy_pos

let[@inline] located lexbuf action =
  if action >= 0 && with_positions lexbuf then begin
    lexbuf.lex_start_p <- lexbuf.lex_curr_p;
    lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_cnum = lexbuf.lex_abs_pos + lexbuf.lex_curr_pos }
  end;
  action

let engine tables state lexbuf = located lexbuf (run tables state lexbuf)
let new_engine tables state lexbuf = located lexbuf (run_with_registers tables state lexbuf)

(* Drops what precedes the present token, and grows the buffer if [extra] bytes still do not fit. *)
let make_room lexbuf extra =
  let dropped = lexbuf.lex_start_pos and old = lexbuf.lex_buffer in
  let kept = lexbuf.lex_buffer_len - dropped in
  if kept + extra > Bytes.length old then lexbuf.lex_buffer <- Bytes.create (2 * (kept + extra));
  Bytes.blit old dropped lexbuf.lex_buffer 0 kept;
  lexbuf.lex_buffer_len <- kept;
  lexbuf.lex_abs_pos <- lexbuf.lex_abs_pos + dropped;
  lexbuf.lex_start_pos <- 0;
  lexbuf.lex_curr_pos <- lexbuf.lex_curr_pos - dropped;
  lexbuf.lex_last_pos <- lexbuf.lex_last_pos - dropped;
  let registers = lexbuf.lex_mem in
  for i = 0 to Array.length registers - 1 do
    if registers.(i) >= 0 then registers.(i) <- registers.(i) - dropped
  done

let refill read chunk lexbuf =
  match read chunk (Bytes.length chunk) with
  | got when got <= 0 -> lexbuf.lex_eof_reached <- true
  | got ->
    if lexbuf.lex_buffer_len + got > Bytes.length lexbuf.lex_buffer then make_room lexbuf got;
    Bytes.blit chunk 0 lexbuf.lex_buffer lexbuf.lex_buffer_len got;
    lexbuf.lex_buffer_len <- lexbuf.lex_buffer_len + got

let make ?(with_positions = true) refill_buff lex_buffer ~complete =
  let start = if with_positions then first_pos else dummy_pos in
  {
    refill_buff;
    lex_buffer;
    lex_buffer_len = (if complete then Bytes.length lex_buffer else 0);
    lex_abs_pos = 0;
    lex_start_pos = 0;
    lex_curr_pos = 0;
    lex_last_pos = 0;
    lex_last_action = 0;
    lex_eof_reached = complete;
    lex_mem = [||];
    lex_start_p = start;
    lex_curr_p = start;
  }

let from_function ?with_positions read =
  make ?with_positions (refill read (Bytes.create 512)) (Bytes.create 1024) ~complete:false

let from_channel ?with_positions ic = from_function ?with_positions (fun chunk len -> input ic chunk 0 len)

let from_string ?with_positions s =
  make ?with_positions (fun lexbuf -> lexbuf.lex_eof_reached <- true) (Bytes.of_string s) ~complete:true

let set_position lexbuf position =
  lexbuf.lex_curr_p <- { position with pos_fname = lexbuf.lex_curr_p.pos_fname };
  lexbuf.lex_abs_pos <- position.pos_cnum

let set_filename lexbuf pos_fname = lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_fname }
let sub_lexeme lexbuf start stop = Bytes.sub_string lexbuf.lex_buffer start (stop - start)
let sub_lexeme_opt lexbuf start stop = if start < 0 then None else Some (sub_lexeme lexbuf start stop)
let sub_lexeme_char lexbuf i = Bytes.get lexbuf.lex_buffer i
let sub_lexeme_char_opt lexbuf i = if i < 0 then None else Some (sub_lexeme_char lexbuf i)
let lexeme lexbuf = sub_lexeme lexbuf lexbuf.lex_start_pos lexbuf.lex_curr_pos
let lexeme_char lexbuf i = sub_lexeme_char lexbuf (lexbuf.lex_start_pos + i)
let lexeme_start_p lexbuf = lexbuf.lex_start_p
let lexeme_end_p lexbuf = lexbuf.lex_curr_p
let lexeme_start lexbuf = lexbuf.lex_start_p.pos_cnum
let lexeme_end lexbuf = lexbuf.lex_curr_p.pos_cnum

let new_line lexbuf =
  let here = lexbuf.lex_curr_p in
  if with_positions lexbuf then
    lexbuf.lex_curr_p <- { here with pos_lnum = here.pos_lnum + 1; pos_bol = here.pos_cnum }

let flush_input lexbuf =
  lexbuf.lex_buffer_len <- 0;
  lexbuf.lex_abs_pos <- 0;
  lexbuf.lex_curr_pos <- 0;
  if with_positions lexbuf then lexbuf.lex_curr_p <- { first_pos with pos_fname = lexbuf.lex_curr_p.pos_fname }
