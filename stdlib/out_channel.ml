type t = out_channel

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

external write_bigarray : t -> ('a, 'b, 'c) Bigarray.Array1.t -> int -> int -> unit
  = "caml_ml_output_bigarray"

external set_buffered : t -> bool -> unit = "caml_ml_set_buffered"
external is_buffered : t -> bool = "caml_ml_is_buffered"
external isatty : t -> bool = "caml_sys_isatty"

let stdout = stdout
let stderr = stderr
let open_bin = open_out_bin
let open_text = open_out
let open_gen = open_out_gen
let close = close_out
let close_noerr = close_out_noerr
let using oc f = Fun.protect ~finally:(fun () -> close_noerr oc) (fun () -> f oc)
let with_open_bin name f = using (open_bin name) f
let with_open_text name f = using (open_text name) f
let with_open_gen flags perm name f = using (open_gen flags perm name) f
let seek = LargeFile.seek_out
let pos = LargeFile.pos_out
let length = LargeFile.out_channel_length
let set_binary_mode = set_binary_mode_out
let is_binary_mode _ = true
let flush = flush
let flush_all = flush_all
let output_char = output_char
let output_byte = output_byte
let output_string = output_string
let output_bytes = output_bytes
let output = output
let output_substring = output_substring

let output_bigarray oc a pos len =
  if pos < 0 || len < 0 || pos > Bigarray.Array1.dim a - len then invalid_arg "output_bigarray"
  else write_bigarray oc a pos len
