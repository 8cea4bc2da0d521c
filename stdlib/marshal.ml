type extern_flags = No_sharing | Closures | Compat_32

external to_bytes : 'a -> extern_flags list -> bytes = "caml_output_value_to_bytes"
external to_string : 'a -> extern_flags list -> string = "caml_output_value_to_string"
external to_channel : out_channel -> 'a -> extern_flags list -> unit = "caml_output_value"

external write : bytes -> int -> int -> 'a -> extern_flags list -> int
  = "caml_output_value_to_buffer"

external read : bytes -> int -> 'a = "caml_input_value_from_bytes"
external read_data_size : bytes -> int -> int = "caml_marshal_data_size"
external length : bytes -> int = "%bytes_length"
external thaw : string -> bytes = "%bytes_of_string"

let header_size = 16
let within b pos len = pos >= 0 && len >= 0 && pos <= length b - len
let from_channel = input_value

let to_buffer b pos len value flags =
  if within b pos len then write b pos len value flags
  else invalid_arg "Marshal.to_buffer: substring out of bounds"

let data_size b pos =
  if within b pos header_size then read_data_size b pos else invalid_arg "Marshal.data_size"

let total_size b pos = header_size + data_size b pos

let from_bytes b pos =
  if within b pos header_size && within b pos (total_size b pos) then read b pos
  else invalid_arg "Marshal.from_bytes"

let from_string s pos = from_bytes (thaw s) pos
