(** Output channels. *)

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

val open_bin : string -> t
(** Creates or empties a file, and opens it in binary mode. *)

val open_text : string -> t
(** Creates or empties a file, and opens it in text mode. *)

val close : t -> unit
(** Flushes and closes; a second call does nothing. *)

val output_bigarray :
  t -> ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t -> int -> int -> unit
(** Like [output], from a bigarray. *)

val set_buffered : t -> bool -> unit
(** Chooses whether output waits for a flush, as it does at first. *)

val is_buffered : t -> bool
(** Whether output waits for a flush. *)

val stdout : t
(** The standard output. *)

val stderr : t
(** The standard error. *)

val open_gen : open_flag list -> int -> string -> t
(** Opens a file with these flags, and these permissions if it is new. *)

val with_open_bin : string -> (t -> 'a) -> 'a
(** Calls a function between [open_bin] and [close_noerr], even if it raises. *)

val with_open_text : string -> (t -> 'a) -> 'a
(** Like [with_open_bin], with [open_text]. *)

val with_open_gen : open_flag list -> int -> string -> (t -> 'a) -> 'a
(** Like [with_open_bin], with [open_gen]. *)

val close_noerr : t -> unit
(** Like [close], ignoring errors. *)

val output_char : t -> char -> unit
(** Writes a character. *)

val output_byte : t -> int -> unit
(** Writes an integer's low eight bits. *)

val output_string : t -> string -> unit
(** Writes a string. *)

val output_bytes : t -> bytes -> unit
(** Writes bytes. *)

val output : t -> bytes -> int -> int -> unit
(** [output oc b pos len] writes [len] bytes of [b], from [pos]. *)

val output_substring : t -> string -> int -> int -> unit
(** Like [output], from a string. *)

val flush : t -> unit
(** Hands the buffered output to the system. *)

val flush_all : unit -> unit
(** Flushes every open output channel, ignoring errors. *)

val seek : t -> int64 -> unit
(** Moves to an offset in the file. *)

val pos : t -> int64
(** The present offset in the file. *)

val length : t -> int64
(** The size of the file. *)

val set_binary_mode : t -> bool -> unit
(** Chooses binary or text mode, which behave alike on Unix. *)

val is_binary_mode : t -> bool
(** True, on Unix. *)

val isatty : t -> bool
(** Whether it is a terminal. *)
