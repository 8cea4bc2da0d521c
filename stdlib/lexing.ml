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

(* The buffer is a window on the input. The record is public, and programs quote the source from it
   and see the requests to their reader. That fixes three things: the size of a request, that old text
   stays until new text does not fit, and that the window then starts at the present token. *)

let request = 512
let first_window = 1024

(* Makes the index [origin] the start of the window. A negative register holds no index. *)
let renumber lexbuf origin =
  lexbuf.lex_abs_pos <- lexbuf.lex_abs_pos + origin;
  lexbuf.lex_start_pos <- lexbuf.lex_start_pos - origin;
  lexbuf.lex_last_pos <- lexbuf.lex_last_pos - origin;
  lexbuf.lex_curr_pos <- lexbuf.lex_curr_pos - origin;
  lexbuf.lex_buffer_len <- lexbuf.lex_buffer_len - origin;
  if Array.length lexbuf.lex_mem > 0 then
    Array.map_inplace (fun index -> if index < 0 then index else index - origin) lexbuf.lex_mem

(* Bytes of at least this [size], which begin with the text from the index [origin] on. *)
let window_from lexbuf origin size =
  let old = lexbuf.lex_buffer in
  let window = if size <= Bytes.length old then old else Bytes.create (max size (2 * Bytes.length old)) in
  Bytes.blit old origin window 0 (lexbuf.lex_buffer_len - origin);
  window

let append lexbuf text count =
  let stop = lexbuf.lex_buffer_len + count and origin = lexbuf.lex_start_pos in
  if stop > Bytes.length lexbuf.lex_buffer then begin
    let window = window_from lexbuf origin (stop - origin) in
    if window != lexbuf.lex_buffer then lexbuf.lex_buffer <- window;
    renumber lexbuf origin
  end;
  Bytes.blit text 0 lexbuf.lex_buffer lexbuf.lex_buffer_len count;
  lexbuf.lex_buffer_len <- lexbuf.lex_buffer_len + count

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
  let inbox = Bytes.create request in
  let refill lexbuf =
    let count = read inbox request in
    if count > 0 then append lexbuf inbox count else lexbuf.lex_eof_reached <- true
  in
  make ?with_positions refill (Bytes.create first_window) ~complete:false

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
