type t = in_channel

type open_flag = Stdlib.open_flag =
  | Open_rdonly
  | Open_wronly
  | Open_append
  | Open_creat
  | Open_trunc
  | Open_excl
  | Open_binary
  | Open_text
  | Open_nonblock

external read_bigarray : t -> ('a, 'b, 'c) Bigarray.Array1.t -> int -> int -> int
  = "caml_ml_input_bigarray"

external isatty : t -> bool = "caml_sys_isatty"

let stdin = stdin
let open_bin = open_in_bin
let open_text = open_in
let open_gen = open_in_gen
let close = close_in
let close_noerr = close_in_noerr
let using ic f = Fun.protect ~finally:(fun () -> close_noerr ic) (fun () -> f ic)
let with_open_bin name f = using (open_bin name) f
let with_open_text name f = using (open_text name) f
let with_open_gen flags perm name f = using (open_gen flags perm name) f
let seek = LargeFile.seek_in
let pos = LargeFile.pos_in
let length = LargeFile.in_channel_length
let set_binary_mode = set_binary_mode_in
let is_binary_mode _ = true
let[@inline] unless_ended read ic = match read ic with x -> Some x | exception End_of_file -> None
let input_char ic = unless_ended input_char ic
let input_byte ic = unless_ended input_byte ic
let input_line ic = unless_ended input_line ic
let input = input
let really_input ic b pos len = unless_ended (fun ic -> really_input ic b pos len) ic
let really_input_string ic len = unless_ended (fun ic -> really_input_string ic len) ic
let rec fold_lines f acc ic = match input_line ic with Some line -> fold_lines f (f acc line) ic | None -> acc

let[@tail_mod_cons] rec input_lines ic =
  match input_line ic with Some line -> line :: input_lines ic | None -> []

let input_all ic =
  let text = Buffer.create 1024 in
  (try
     while true do
       Buffer.add_channel text ic (max 1024 (Buffer.length text))
     done
   with End_of_file -> ());
  Buffer.contents text

let check caller a pos len = if pos < 0 || len < 0 || pos > Bigarray.Array1.dim a - len then invalid_arg caller

let input_bigarray ic a pos len =
  check "input_bigarray" a pos len;
  read_bigarray ic a pos len

let rec really_input_bigarray ic a pos len =
  check "really_input_bigarray" a pos len;
  match read_bigarray ic a pos len with
  | 0 -> if len = 0 then Some () else None
  | got -> really_input_bigarray ic a (pos + got) (len - got)
