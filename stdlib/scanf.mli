(** Input under the control of a format. A scanner takes the format, a reader for each [%r], and a
    function that receives what was read. *)

(** Sources of characters. *)
module Scanning : sig
  type in_channel
  type scanbuf = in_channel
  type file_name = string

  val stdin : in_channel
  (** The standard input. *)

  val open_in : file_name -> in_channel
  (** Reads a file, or the standard input if the name is ["-"]. *)

  val open_in_bin : file_name -> in_channel
  (** Like [open_in], in binary mode. *)

  val close_in : in_channel -> unit
  (** Closes the underlying channel, if any. *)

  val from_file : file_name -> in_channel
  (** Another name for [open_in]. *)

  val from_file_bin : string -> in_channel
  (** Another name for [open_in_bin]. *)

  val from_string : string -> in_channel
  (** Reads a string. *)

  val from_function : (unit -> char) -> in_channel
  (** Reads what a function gives, until it raises [End_of_file]. *)

  val from_channel : Stdlib.in_channel -> in_channel
  (** Reads a channel, possibly further than the scanners need. *)

  val end_of_input : in_channel -> bool
  (** Whether nothing is left. *)

  val beginning_of_input : in_channel -> bool
  (** Whether nothing has been read. *)

  val name_of_input : in_channel -> string
  (** The file's name, or a description of the source. *)
end

type ('a, 'b, 'c, 'd) scanner = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd, 'd) format6 -> 'c

type ('a, 'b, 'c, 'd) scanner_opt =
  ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd option, 'd) format6 -> 'c

exception Scan_failure of string
(** The input does not match the format. *)

val bscanf : Scanning.in_channel -> ('a, 'b, 'c, 'd) scanner
(** Scans a source; raises [Scan_failure] or [End_of_file]. *)

val bscanf_opt : Scanning.in_channel -> ('a, 'b, 'c, 'd) scanner_opt
(** Like [bscanf], but gives [None] if the input does not match. *)

val sscanf : string -> ('a, 'b, 'c, 'd) scanner
(** [bscanf] on a string. *)

val sscanf_opt : string -> ('a, 'b, 'c, 'd) scanner_opt
(** [bscanf_opt] on a string. *)

val scanf : ('a, 'b, 'c, 'd) scanner
(** [bscanf] on the standard input. *)

val scanf_opt : ('a, 'b, 'c, 'd) scanner_opt
(** [bscanf_opt] on the standard input. *)

val kscanf : Scanning.in_channel -> (Scanning.in_channel -> exn -> 'd) -> ('a, 'b, 'c, 'd) scanner
(** Like [bscanf], but passes a failure to a function. *)

val ksscanf : string -> (Scanning.in_channel -> exn -> 'd) -> ('a, 'b, 'c, 'd) scanner
(** [kscanf] on a string. *)

val bscanf_format :
  Scanning.in_channel ->
  ('a, 'b, 'c, 'd, 'e, 'f) format6 ->
  (('a, 'b, 'c, 'd, 'e, 'f) format6 -> 'g) ->
  'g
(** Reads a string literal as a format of the same type as a model. *)

val sscanf_format :
  string -> ('a, 'b, 'c, 'd, 'e, 'f) format6 -> (('a, 'b, 'c, 'd, 'e, 'f) format6 -> 'g) -> 'g
(** [bscanf_format] on a string. *)

val format_from_string :
  string -> ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('a, 'b, 'c, 'd, 'e, 'f) format6
(** A string as a format of the same type as a model; raises [Scan_failure]. *)

val unescaped : string -> string
(** The inverse of [String.escaped]. *)
