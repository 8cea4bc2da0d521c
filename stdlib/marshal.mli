(** Values as bytes, in the format of other OCaml programs. Nothing checks the type of what is
    read. *)

type extern_flags =
  | No_sharing  (** Write a block again each time it is met; a cycle never ends. *)
  | Closures  (** Allow functions, which only the same executable can read. *)
  | Compat_32  (** Fail on what a 32-bit machine could not read. *)

val to_channel : out_channel -> 'a -> extern_flags list -> unit
(** Writes a value to a channel. *)

external to_bytes : 'a -> extern_flags list -> bytes = "caml_output_value_to_bytes"
(** A value as bytes. *)

external to_string : 'a -> extern_flags list -> string = "caml_output_value_to_string"
(** A value as a string. *)

val to_buffer : bytes -> int -> int -> 'a -> extern_flags list -> int
(** Writes into a range of bytes, and counts those used; raises [Failure] if it is too short. *)

val from_channel : in_channel -> 'a
(** Reads a value from a channel; raises [End_of_file]. *)

val from_bytes : bytes -> int -> 'a
(** Reads the value that starts at an index. *)

val from_string : string -> int -> 'a
(** Like [from_bytes], from a string. *)

val header_size : int
(** How many bytes [data_size] needs to see. *)

val data_size : bytes -> int -> int
(** How many more bytes follow those. *)

val total_size : bytes -> int -> int
(** [header_size] plus [data_size]. *)
