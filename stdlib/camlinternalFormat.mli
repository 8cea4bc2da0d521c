(** Operations on formats, for libraries that read, check or print them in their own way. *)

open CamlinternalFormatBasics

(** {1 Sets of characters} *)

val is_in_char_set : char_set -> char -> bool
(** Whether a set has a character. *)

val rev_char_set : char_set -> char_set
(** The characters that a set lacks. *)

type mutable_char_set = bytes

val create_char_set : unit -> mutable_char_set
(** An empty set. *)

val add_in_char_set : mutable_char_set -> char -> unit
(** Adds a character. *)

val freeze_char_set : mutable_char_set -> char_set
(** A copy that does not change. *)

(** {1 Formats and their arguments} *)

(** A format whose first conversion has a value. *)
type ('a, 'b, 'c, 'd, 'e, 'f) param_format_ebb =
  | Param_format_EBB : ('x -> 'a, 'b, 'c, 'd, 'e, 'f) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) param_format_ebb

val param_format_of_ignored_format :
  ('a, 'b, 'c, 'd, 'y, 'x) ignored -> ('x, 'b, 'c, 'y, 'e, 'f) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) param_format_ebb
(** A conversion without its flag [_], followed by a format. *)

(** What a format has made of its arguments. The first argument of each piece is what came before. *)
type ('b, 'c) acc_formatting_gen = Acc_open_tag of ('b, 'c) acc | Acc_open_box of ('b, 'c) acc

and ('b, 'c) acc =
  | Acc_formatting_lit of ('b, 'c) acc * formatting_lit
  | Acc_formatting_gen of ('b, 'c) acc * ('b, 'c) acc_formatting_gen
  | Acc_string_literal of ('b, 'c) acc * string
  | Acc_char_literal of ('b, 'c) acc * char
  | Acc_data_string of ('b, 'c) acc * string
  | Acc_data_char of ('b, 'c) acc * char
  | Acc_delay of ('b, 'c) acc * ('b -> 'c)
  | Acc_flush of ('b, 'c) acc
  | Acc_invalid_arg of ('b, 'c) acc * string
  | End_of_acc

(** The arguments that take a function from the type ['a] to ['b]. *)
type ('a, 'b) heter_list = Cons : 'c * ('a, 'b) heter_list -> ('c -> 'a, 'b) heter_list | Nil : ('b, 'b) heter_list

(** A format whose arguments are not known. *)
type ('b, 'c, 'e, 'f) fmt_ebb =
  | Fmt_EBB : ('a, 'b, 'c, 'd, 'e, 'f) fmt -> ('b, 'c, 'e, 'f) fmt_ebb

(** {1 Printing} *)

val make_printf : (('b, 'c) acc -> 'd) -> ('b, 'c) acc -> ('a, 'b, 'c, 'c, 'c, 'd) fmt -> 'a
(** Takes the format's arguments, adds its pieces to those given, and passes them all to a function. *)

val make_iprintf : ('s -> 'f) -> 's -> ('a, 'b, 'c, 'd, 'e, 'f) fmt -> 'a
(** Takes the format's arguments, drops them, and applies a function to a value. *)

val output_acc : out_channel -> (out_channel, unit) acc -> unit
(** Prints pieces as [Printf.fprintf] does. *)

val bufput_acc : Buffer.t -> (Buffer.t, unit) acc -> unit
(** Prints pieces as [Printf.bprintf] does. *)

val strput_acc : Buffer.t -> (unit, string) acc -> unit
(** Adds to a buffer what [Printf.sprintf] would make of some pieces. *)

(** {1 Reading and checking} *)

val type_format : ('x, 'b, 'c, 't, 'u, 'v) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) fmtty -> ('a, 'b, 'c, 'd, 'e, 'f) fmt
(** The same format with a given type. Raises an exception if it takes other arguments. *)

val fmt_ebb_of_string : ?legacy_behavior:bool -> string -> ('b, 'c, 'e, 'f) fmt_ebb
(** Reads a format, or raises [Failure]. Flags that mean nothing to their conversion are dropped,
    unless [legacy_behavior] is false. *)

val format_of_string_fmtty : string -> ('a, 'b, 'c, 'd, 'e, 'f) fmtty -> ('a, 'b, 'c, 'd, 'e, 'f) format6
(** Reads a format of a given type, or raises [Failure]. *)

val format_of_string_format : string -> ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('a, 'b, 'c, 'd, 'e, 'f) format6
(** Reads a format of the same type as another, or raises [Failure]. *)

(** {1 Text} *)

val char_of_iconv : int_conv -> char
(** The letter of an integer's conversion. *)

val string_of_formatting_lit : formatting_lit -> string
(** What [Printf] prints for a directive. *)

val string_of_fmtty : ('a, 'b, 'c, 'd, 'e, 'f) fmtty -> string
(** The plainest format of a type. *)

val string_of_fmt : ('a, 'b, 'c, 'd, 'e, 'f) fmt -> string
(** A text for a format. *)

val open_box_of_string : string -> int * block_type
(** The indentation and the kind in a description such as ["hov 2"], or raises [Failure]. *)

(** {1 Related types} *)

val symm :
  ('a1, 'b1, 'c1, 'd1, 'e1, 'f1, 'a2, 'b2, 'c2, 'd2, 'e2, 'f2) fmtty_rel ->
  ('a2, 'b2, 'c2, 'd2, 'e2, 'f2, 'a1, 'b1, 'c1, 'd1, 'e1, 'f1) fmtty_rel
(** The same relation, the other way round. *)

val trans :
  ('a1, 'b1, 'c1, 'd1, 'e1, 'f1, 'a2, 'b2, 'c2, 'd2, 'e2, 'f2) fmtty_rel ->
  ('a2, 'b2, 'c2, 'd2, 'e2, 'f2, 'a3, 'b3, 'c3, 'd3, 'e3, 'f3) fmtty_rel ->
  ('a1, 'b1, 'c1, 'd1, 'e1, 'f1, 'a3, 'b3, 'c3, 'd3, 'e3, 'f3) fmtty_rel
(** Joins two relations that list the same conversions, and raises an exception for any others. *)

val recast :
  ('a1, 'b1, 'c1, 'd1, 'e1, 'f1) fmt ->
  ('a1, 'b1, 'c1, 'd1, 'e1, 'f1, 'a2, 'b2, 'c2, 'd2, 'e2, 'f2) fmtty_rel ->
  ('a2, 'b2, 'c2, 'd2, 'e2, 'f2) fmt
(** The same format with a related type. *)
