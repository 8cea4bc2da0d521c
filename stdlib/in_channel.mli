(** Input channels, with [None] for the end of the input. *)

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

val open_bin : string -> t
(** Opens a file in binary mode. *)

val open_text : string -> t
(** Opens a file in text mode. *)

val open_gen : open_flag list -> int -> string -> t
(** Opens a file with these flags, and these permissions if it is new. *)

val with_open_bin : string -> (t -> 'a) -> 'a
(** Calls a function between [open_bin] and [close_noerr], even if it raises. *)

val with_open_text : string -> (t -> 'a) -> 'a
(** Like [with_open_bin], with [open_text]. *)

val with_open_gen : open_flag list -> int -> string -> (t -> 'a) -> 'a
(** Like [with_open_bin], with [open_gen]. *)

val close : t -> unit
(** Closes; a second call does nothing. *)

val close_noerr : t -> unit
(** Like [close], ignoring errors. *)

val input_char : t -> char option
(** The next character, if any. *)

val input_byte : t -> int option
(** The next byte, if any. *)

val input_line : t -> string option
(** The next line without its newline, if any. *)

val really_input_string : t -> int -> string option
(** The next bytes, if there are this many. *)

val input_all : t -> string
(** All that is left. *)

val input_lines : t -> string list
(** All the lines that are left. *)

val input_bigarray :
  t -> ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t -> int -> int -> int
(** Like [input], into a bigarray. *)

val really_input : t -> bytes -> int -> int -> unit option
(** Like [input], but reads exactly [len] bytes or gives [None]. *)

val really_input_bigarray :
  t ->
  ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t ->
  int ->
  int ->
  unit option
(** Like [really_input], into a bigarray. *)

val fold_lines : ('acc -> string -> 'acc) -> 'acc -> t -> 'acc
(** Accumulates over the lines that are left. *)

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

val stdin : t
(** The standard input. *)

val input : t -> bytes -> int -> int -> int
(** [input ic b pos len] reads at most [len] bytes into [b] and counts them; 0 means the end. *)
