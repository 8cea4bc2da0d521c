(** Pretty-printing: text in nested boxes, with hints at which lines may be split. Each [pp_]
    function has a twin without the prefix that acts on [std_formatter]. *)

type formatter
(** A destination, with its settings and the text that waits to be laid out. *)

(** {1 Boxes} *)

val pp_open_box : formatter -> int -> unit
(** Opens a box that splits where a line is full, or where that lessens the indentation. *)

val open_box : int -> unit
(** [pp_open_box] on [std_formatter]. *)

val pp_close_box : formatter -> unit -> unit
(** Closes the innermost box. *)

val close_box : unit -> unit
(** [pp_close_box] on [std_formatter]. *)

val pp_open_hbox : formatter -> unit -> unit
(** Opens a box that never splits. *)

val open_hbox : unit -> unit
(** [pp_open_hbox] on [std_formatter]. *)

val pp_open_vbox : formatter -> int -> unit
(** Opens a box that splits at every hint, with this indentation. *)

val open_vbox : int -> unit
(** [pp_open_vbox] on [std_formatter]. *)

val pp_open_hvbox : formatter -> int -> unit
(** Opens a box that splits at every hint, unless all of it fits on the line. *)

val open_hvbox : int -> unit
(** [pp_open_hvbox] on [std_formatter]. *)

val pp_open_hovbox : formatter -> int -> unit
(** Opens a box that splits where a line is full. *)

val open_hovbox : int -> unit
(** [pp_open_hovbox] on [std_formatter]. *)

(** {1 Text} *)

val pp_print_string : formatter -> string -> unit
(** Prints a string. *)

val print_string : string -> unit
(** [pp_print_string] on [std_formatter]. *)

val pp_print_substring : pos:int -> len:int -> formatter -> string -> unit
(** Prints a part of a string. *)

val print_substring : pos:int -> len:int -> string -> unit
(** [pp_print_substring] on [std_formatter]. *)

val pp_print_bytes : formatter -> bytes -> unit
(** Prints bytes. *)

val print_bytes : bytes -> unit
(** [pp_print_bytes] on [std_formatter]. *)

val pp_print_as : formatter -> int -> string -> unit
(** Prints a string that counts as this many columns. *)

val print_as : int -> string -> unit
(** [pp_print_as] on [std_formatter]. *)

val pp_print_substring_as : pos:int -> len:int -> formatter -> int -> string -> unit
(** Like [pp_print_as], for a part of a string. *)

val print_substring_as : pos:int -> len:int -> int -> string -> unit
(** [pp_print_substring_as] on [std_formatter]. *)

val pp_print_int : formatter -> int -> unit
(** Prints an integer. *)

val print_int : int -> unit
(** [pp_print_int] on [std_formatter]. *)

val pp_print_float : formatter -> float -> unit
(** Prints a float. *)

val print_float : float -> unit
(** [pp_print_float] on [std_formatter]. *)

val pp_print_char : formatter -> char -> unit
(** Prints a character. *)

val print_char : char -> unit
(** [pp_print_char] on [std_formatter]. *)

val pp_print_bool : formatter -> bool -> unit
(** Prints a boolean. *)

val print_bool : bool -> unit
(** [pp_print_bool] on [std_formatter]. *)

val pp_print_nothing : formatter -> unit -> unit
(** Prints nothing. *)

(** {1 Hints} *)

val pp_print_space : formatter -> unit -> unit
(** A space, or a split. *)

val print_space : unit -> unit
(** [pp_print_space] on [std_formatter]. *)

val pp_print_cut : formatter -> unit -> unit
(** Nothing, or a split. *)

val print_cut : unit -> unit
(** [pp_print_cut] on [std_formatter]. *)

val pp_print_break : formatter -> int -> int -> unit
(** This many spaces, or a split with this much more indentation. *)

val print_break : int -> int -> unit
(** [pp_print_break] on [std_formatter]. *)

val pp_print_custom_break :
  formatter -> fits:string * int * string -> breaks:string * int * string -> unit
(** Like [pp_print_break], with text before and after the gap in each case. *)

val pp_force_newline : formatter -> unit -> unit
(** A split, whatever the box. *)

val force_newline : unit -> unit
(** [pp_force_newline] on [std_formatter]. *)

val pp_print_if_newline : formatter -> unit -> unit
(** Drops the next item, unless a line has just been started. *)

val print_if_newline : unit -> unit
(** [pp_print_if_newline] on [std_formatter]. *)

val pp_print_flush : formatter -> unit -> unit
(** Closes every box, writes all that waits and flushes the device. *)

val print_flush : unit -> unit
(** [pp_print_flush] on [std_formatter]. *)

val pp_print_newline : formatter -> unit -> unit
(** Like [pp_print_flush], ending with a newline. *)

val print_newline : unit -> unit
(** [pp_print_newline] on [std_formatter]. *)

(** {1 Geometry} *)

val pp_infinity : int
(** A bound on margins. *)

val pp_set_margin : formatter -> int -> unit
(** Sets the width of a line, and discards the text that waits. *)

val set_margin : int -> unit
(** [pp_set_margin] on [std_formatter]. *)

val pp_get_margin : formatter -> unit -> int
(** The width of a line. *)

val get_margin : unit -> int
(** [pp_get_margin] on [std_formatter]. *)

val pp_set_max_indent : formatter -> int -> unit
(** Sets the last column at which a box may open, and discards the text that waits. *)

val set_max_indent : int -> unit
(** [pp_set_max_indent] on [std_formatter]. *)

val pp_get_max_indent : formatter -> unit -> int
(** The last column at which a box may open. *)

val get_max_indent : unit -> int
(** [pp_get_max_indent] on [std_formatter]. *)

type geometry = { max_indent : int; margin : int }

val check_geometry : geometry -> bool
(** Whether [1 < max_indent < margin < pp_infinity]. *)

val pp_set_geometry : formatter -> max_indent:int -> margin:int -> unit
(** Sets both limits; raises [Invalid_argument] if [check_geometry] fails. *)

val set_geometry : max_indent:int -> margin:int -> unit
(** [pp_set_geometry] on [std_formatter]. *)

val pp_safe_set_geometry : formatter -> max_indent:int -> margin:int -> unit
(** Sets both limits, unless [check_geometry] fails. *)

val safe_set_geometry : max_indent:int -> margin:int -> unit
(** [pp_safe_set_geometry] on [std_formatter]. *)

val pp_update_geometry : formatter -> (geometry -> geometry) -> unit
(** Sets both limits from their present values. *)

val update_geometry : (geometry -> geometry) -> unit
(** [pp_update_geometry] on [std_formatter]. *)

val pp_get_geometry : formatter -> unit -> geometry
(** Both limits. *)

val get_geometry : unit -> geometry
(** [pp_get_geometry] on [std_formatter]. *)

val pp_set_max_boxes : formatter -> int -> unit
(** Sets the depth at which a box is printed as the ellipsis. *)

val set_max_boxes : int -> unit
(** [pp_set_max_boxes] on [std_formatter]. *)

val pp_get_max_boxes : formatter -> unit -> int
(** The depth at which a box is printed as the ellipsis. *)

val get_max_boxes : unit -> int
(** [pp_get_max_boxes] on [std_formatter]. *)

val pp_over_max_boxes : formatter -> unit -> bool
(** Whether the depth of boxes has just reached its limit. *)

val over_max_boxes : unit -> bool
(** [pp_over_max_boxes] on [std_formatter]. *)

val pp_set_ellipsis_text : formatter -> string -> unit
(** Sets what stands for a box that is too deep. *)

val set_ellipsis_text : string -> unit
(** [pp_set_ellipsis_text] on [std_formatter]. *)

val pp_get_ellipsis_text : formatter -> unit -> string
(** What stands for a box that is too deep. *)

val get_ellipsis_text : unit -> string
(** [pp_get_ellipsis_text] on [std_formatter]. *)

(** {1 Tables} *)

val pp_open_tbox : formatter -> unit -> unit
(** Opens a table. *)

val open_tbox : unit -> unit
(** [pp_open_tbox] on [std_formatter]. *)

val pp_close_tbox : formatter -> unit -> unit
(** Closes the innermost table. *)

val close_tbox : unit -> unit
(** [pp_close_tbox] on [std_formatter]. *)

val pp_set_tab : formatter -> unit -> unit
(** Puts a tab stop at this column. *)

val set_tab : unit -> unit
(** [pp_set_tab] on [std_formatter]. *)

val pp_print_tab : formatter -> unit -> unit
(** Moves to the next tab stop. *)

val print_tab : unit -> unit
(** [pp_print_tab] on [std_formatter]. *)

val pp_print_tbreak : formatter -> int -> int -> unit
(** Moves this far past the next tab stop, or splits and moves that far past the first. *)

val print_tbreak : int -> int -> unit
(** [pp_print_tbreak] on [std_formatter]. *)

(** {1 Tags} *)

type stag = ..
(** A label on a stretch of output. *)

type tag = string
type stag += String_tag of tag

val pp_open_stag : formatter -> stag -> unit
(** Starts a tagged stretch. *)

val open_stag : stag -> unit
(** [pp_open_stag] on [std_formatter]. *)

val pp_close_stag : formatter -> unit -> unit
(** Ends the innermost tagged stretch. *)

val close_stag : unit -> unit
(** [pp_close_stag] on [std_formatter]. *)

val pp_set_tags : formatter -> bool -> unit
(** Turns both the printing and the marking of tags on or off. *)

val set_tags : bool -> unit
(** [pp_set_tags] on [std_formatter]. *)

val pp_set_print_tags : formatter -> bool -> unit
(** Chooses whether tags call their [print_] functions. *)

val set_print_tags : bool -> unit
(** [pp_set_print_tags] on [std_formatter]. *)

val pp_set_mark_tags : formatter -> bool -> unit
(** Chooses whether tags write their marks, which take no columns. *)

val set_mark_tags : bool -> unit
(** [pp_set_mark_tags] on [std_formatter]. *)

val pp_get_print_tags : formatter -> unit -> bool
(** Whether tags call their [print_] functions. *)

val get_print_tags : unit -> bool
(** [pp_get_print_tags] on [std_formatter]. *)

val pp_get_mark_tags : formatter -> unit -> bool
(** Whether tags write their marks. *)

val get_mark_tags : unit -> bool
(** [pp_get_mark_tags] on [std_formatter]. *)

type formatter_stag_functions = {
  mark_open_stag : stag -> string;
  mark_close_stag : stag -> string;
  print_open_stag : stag -> unit;
  print_close_stag : stag -> unit;
}

val pp_set_formatter_stag_functions : formatter -> formatter_stag_functions -> unit
(** Sets what tags do. *)

val set_formatter_stag_functions : formatter_stag_functions -> unit
(** [pp_set_formatter_stag_functions] on [std_formatter]. *)

val pp_get_formatter_stag_functions : formatter -> unit -> formatter_stag_functions
(** What tags do. *)

val get_formatter_stag_functions : unit -> formatter_stag_functions
(** [pp_get_formatter_stag_functions] on [std_formatter]. *)

(** {1 Devices} *)

val pp_set_formatter_out_channel : formatter -> out_channel -> unit
(** Sends the output to a channel. *)

val set_formatter_out_channel : out_channel -> unit
(** [pp_set_formatter_out_channel] on [std_formatter]. *)

val pp_set_formatter_output_functions :
  formatter -> (string -> int -> int -> unit) -> (unit -> unit) -> unit
(** Sets the functions that write and flush. *)

val set_formatter_output_functions : (string -> int -> int -> unit) -> (unit -> unit) -> unit
(** [pp_set_formatter_output_functions] on [std_formatter]. *)

val pp_get_formatter_output_functions :
  formatter -> unit -> (string -> int -> int -> unit) * (unit -> unit)
(** The functions that write and flush. *)

val get_formatter_output_functions : unit -> (string -> int -> int -> unit) * (unit -> unit)
(** [pp_get_formatter_output_functions] on [std_formatter]. *)

type formatter_out_functions = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

val pp_set_formatter_out_functions : formatter -> formatter_out_functions -> unit
(** Sets every output function. *)

val set_formatter_out_functions : formatter_out_functions -> unit
(** [pp_set_formatter_out_functions] on [std_formatter]. *)

val pp_get_formatter_out_functions : formatter -> unit -> formatter_out_functions
(** Every output function. *)

val get_formatter_out_functions : unit -> formatter_out_functions
(** [pp_get_formatter_out_functions] on [std_formatter]. *)

val formatter_of_out_channel : out_channel -> formatter
(** A formatter that writes to a channel. *)

val synchronized_formatter_of_out_channel : out_channel -> formatter Domain.DLS.key
(** [make_synchronized_formatter] for a channel. *)

val std_formatter : formatter
(** Writes to [stdout], and is flushed at exit. *)

val get_std_formatter : unit -> formatter
(** The calling domain's own [std_formatter]. *)

val err_formatter : formatter
(** Writes to [stderr], and is flushed at exit. *)

val get_err_formatter : unit -> formatter
(** The calling domain's own [err_formatter]. *)

val formatter_of_buffer : Buffer.t -> formatter
(** A formatter that writes to a buffer. *)

val stdbuf : Buffer.t
(** The buffer of [str_formatter]. *)

val get_stdbuf : unit -> Buffer.t
(** The calling domain's own [stdbuf]. *)

val str_formatter : formatter
(** Writes to [stdbuf]. *)

val get_str_formatter : unit -> formatter
(** The calling domain's own [str_formatter]. *)

val flush_str_formatter : unit -> string
(** Flushes [str_formatter], and takes the text out of [stdbuf]. *)

val make_formatter : (string -> int -> int -> unit) -> (unit -> unit) -> formatter
(** A formatter, from functions that write and flush. *)

val make_synchronized_formatter :
  (string -> int -> int -> unit) -> (unit -> unit) -> formatter Domain.DLS.key
(** Like [make_formatter], but holds the output until each flush. *)

val formatter_of_out_functions : formatter_out_functions -> formatter
(** A formatter, from every output function. *)

type symbolic_output_item =
  | Output_flush
  | Output_newline
  | Output_string of string
  | Output_spaces of int
  | Output_indent of int

type symbolic_output_buffer
(** A record of the calls that a formatter makes to its device. *)

val make_symbolic_output_buffer : unit -> symbolic_output_buffer
(** An empty record. *)

val clear_symbolic_output_buffer : symbolic_output_buffer -> unit
(** Empties a record. *)

val get_symbolic_output_buffer : symbolic_output_buffer -> symbolic_output_item list
(** The calls, in order. *)

val flush_symbolic_output_buffer : symbolic_output_buffer -> symbolic_output_item list
(** Gives the calls, and empties the record. *)

val add_symbolic_output_item : symbolic_output_buffer -> symbolic_output_item -> unit
(** Records a call. *)

val formatter_of_symbolic_output_buffer : symbolic_output_buffer -> formatter
(** A formatter whose calls are recorded. *)

(** {1 Containers} *)

val pp_print_iter :
  ?pp_sep:(formatter -> unit -> unit) ->
  (('a -> unit) -> 'b -> unit) ->
  (formatter -> 'a -> unit) ->
  formatter ->
  'b ->
  unit
(** Prints what an iterator visits, with [pp_sep], by default a cut, in between. *)

val pp_print_list :
  ?pp_sep:(formatter -> unit -> unit) -> (formatter -> 'a -> unit) -> formatter -> 'a list -> unit
(** [pp_print_iter] for lists. *)

val pp_print_array :
  ?pp_sep:(formatter -> unit -> unit) -> (formatter -> 'a -> unit) -> formatter -> 'a array -> unit
(** [pp_print_iter] for arrays. *)

val pp_print_seq :
  ?pp_sep:(formatter -> unit -> unit) -> (formatter -> 'a -> unit) -> formatter -> 'a Seq.t -> unit
(** [pp_print_iter] for sequences. *)

val pp_print_text : formatter -> string -> unit
(** Prints prose, with a hint for each space and a split for each newline. *)

val pp_print_option :
  ?none:(formatter -> unit -> unit) -> (formatter -> 'a -> unit) -> formatter -> 'a option -> unit
(** Prints the contents, or else [none], by default nothing. *)

val pp_print_result :
  ok:(formatter -> 'a -> unit) ->
  error:(formatter -> 'e -> unit) ->
  formatter ->
  ('a, 'e) result ->
  unit
(** Prints the answer or the error. *)

val pp_print_either :
  left:(formatter -> 'a -> unit) ->
  right:(formatter -> 'b -> unit) ->
  formatter ->
  ('a, 'b) Either.t ->
  unit
(** Prints the side that is present. *)

(** {1 Formats, in which directives stand for boxes, hints and tags} *)

val fprintf : formatter -> ('a, formatter, unit) format -> 'a
(** Prints to a formatter. *)

val printf : ('a, formatter, unit) format -> 'a
(** Prints to [std_formatter]. *)

val eprintf : ('a, formatter, unit) format -> 'a
(** Prints to [err_formatter]. *)

val sprintf : ('a, unit, string) format -> 'a
(** Prints to a new string; [%a] functions give strings. *)

val asprintf : ('a, formatter, unit, string) format4 -> 'a
(** Prints to a new string; [%a] functions take a formatter. *)

val dprintf : ('a, formatter, unit, formatter -> unit) format4 -> 'a
(** Takes the arguments now, and the formatter later. *)

val ifprintf : formatter -> ('a, formatter, unit) format -> 'a
(** Takes the arguments, and prints nothing. *)

val kfprintf : (formatter -> 'a) -> formatter -> ('b, formatter, unit, 'a) format4 -> 'b
(** Like [fprintf], and then passes the formatter to a function. *)

val kdprintf : ((formatter -> unit) -> 'a) -> ('b, formatter, unit, 'a) format4 -> 'b
(** Like [dprintf], and then passes the printer to a function. *)

val ikfprintf : (formatter -> 'a) -> formatter -> ('b, formatter, unit, 'a) format4 -> 'b
(** Like [kfprintf], but prints nothing. *)

val ksprintf : (string -> 'a) -> ('b, unit, string, 'a) format4 -> 'b
(** Like [sprintf], and then passes the string to a function. *)

val kasprintf : (string -> 'a) -> ('b, formatter, unit, 'a) format4 -> 'b
(** Like [asprintf], and then passes the string to a function. *)
