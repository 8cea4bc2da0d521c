(** Text that grows at its end. A range outside its source raises [Invalid_argument]. *)

type t

val create : int -> t
(** An empty buffer, with room for about this many bytes at first. *)

val contents : t -> string
(** A copy of the text. *)

val to_bytes : t -> bytes
(** A mutable copy of the text. *)

val sub : t -> int -> int -> string
(** [sub b pos len] copies [len] bytes from [pos]. *)

val blit : t -> int -> bytes -> int -> int -> unit
(** [blit b src_pos dst dst_pos len] copies a range into bytes. *)

val nth : t -> int -> char
(** The character at an index from 0. *)

val length : t -> int
(** The number of bytes. *)

val clear : t -> unit
(** Empties the buffer, keeping its storage. *)

val reset : t -> unit
(** Empties the buffer, and returns to its first storage. *)

val output_buffer : out_channel -> t -> unit
(** Writes the text to a channel. *)

val truncate : t -> int -> unit
(** Keeps this many bytes from the start. *)

val add_char : t -> char -> unit
(** Adds a character. *)

val add_utf_8_uchar : t -> Uchar.t -> unit
(** Adds a character in UTF-8. *)

val add_utf_16le_uchar : t -> Uchar.t -> unit
(** Adds a character in UTF-16LE. *)

val add_utf_16be_uchar : t -> Uchar.t -> unit
(** Adds a character in UTF-16BE. *)

val add_string : t -> string -> unit
(** Adds a string. *)

val add_bytes : t -> bytes -> unit
(** Adds bytes. *)

val add_substring : t -> string -> int -> int -> unit
(** [add_substring b s pos len] adds [len] characters of [s] from [pos]. *)

val add_subbytes : t -> bytes -> int -> int -> unit
(** Like [add_substring], from bytes. *)

val add_substitute : t -> (string -> string) -> string -> unit
(** Adds a template, with [f "x"] in place of each [$x], [$(x)] or [${x}]; [\$] is a dollar. *)

val add_buffer : t -> t -> unit
(** Adds the second buffer's text to the first. *)

val add_channel : t -> in_channel -> int -> unit
(** Adds this many bytes of input; if there are fewer, adds those and raises [End_of_file]. *)

val to_seq : t -> char Seq.t
(** The characters, on demand. *)

val to_seqi : t -> (int * char) Seq.t
(** The indices and characters, on demand. *)

val add_seq : t -> char Seq.t -> unit
(** Adds the characters of a sequence. *)

val of_seq : char Seq.t -> t
(** A new buffer with the characters of a sequence. *)

val add_uint8 : t -> int -> unit
(** Adds an unsigned 8-bit integer. *)

val add_int8 : t -> int -> unit
(** Adds a signed 8-bit integer. *)

val add_uint16_ne : t -> int -> unit
(** Adds an unsigned 16-bit integer in native byte order. *)

val add_uint16_be : t -> int -> unit
(** Adds an unsigned 16-bit integer, most significant byte first. *)

val add_uint16_le : t -> int -> unit
(** Adds an unsigned 16-bit integer, least significant byte first. *)

val add_int16_ne : t -> int -> unit
(** Adds a signed 16-bit integer in native byte order. *)

val add_int16_be : t -> int -> unit
(** Adds a signed 16-bit integer, most significant byte first. *)

val add_int16_le : t -> int -> unit
(** Adds a signed 16-bit integer, least significant byte first. *)

val add_int32_ne : t -> int32 -> unit
(** Adds a signed 32-bit integer in native byte order. *)

val add_int32_be : t -> int32 -> unit
(** Adds a signed 32-bit integer, most significant byte first. *)

val add_int32_le : t -> int32 -> unit
(** Adds a signed 32-bit integer, least significant byte first. *)

val add_int64_ne : t -> int64 -> unit
(** Adds a signed 64-bit integer in native byte order. *)

val add_int64_be : t -> int64 -> unit
(** Adds a signed 64-bit integer, most significant byte first. *)

val add_int64_le : t -> int64 -> unit
(** Adds a signed 64-bit integer, least significant byte first. *)
