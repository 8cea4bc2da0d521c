(** Small functions that tools share. *)

type filepath = string
type modname = string
type crcs = (modname * Digest.t option) list

(** {1 Failure} *)

exception Fatal_error

val fatal_error : string -> 'a
(** Prints a message on standard error, and raises {!Fatal_error}. *)

val fatal_errorf : ('a, Format.formatter, unit, 'b) format4 -> 'a
(** As {!fatal_error}, with a format. *)

val try_finally : ?always:(unit -> unit) -> ?exceptionally:(unit -> unit) -> (unit -> 'a) -> 'a
(** Runs a function, then [always], then [exceptionally] if either raised. The last exception goes on. *)

val reraise_preserving_backtrace : exn -> (unit -> unit) -> 'a
(** Runs a function, then raises the exception with the backtrace that it had before. *)

(** {1 References} *)

type ref_and_value = R : 'a ref * 'a -> ref_and_value

val protect_refs : ref_and_value list -> (unit -> 'a) -> 'a
(** Gives the references these values for as long as the function runs. *)

val get_ref : 'a list ref -> 'a list
(** Empties a reference, and gives what it held. *)

val set_or_ignore : ('a -> 'b option) -> 'b option ref -> 'a -> unit
(** Stores the function's result, unless it is [None]. *)

(** {1 Lists and tuples} *)

val map_end : ('a -> 'b) -> 'a list -> 'b list -> 'b list
(** Maps the first list, and appends the second. *)

val rev_map_end : ('a -> 'b) -> 'a list -> 'b list -> 'b list
(** As {!map_end}, with the first list reversed. *)

val map_left_right : ('a -> 'b) -> 'a list -> 'b list
(** Maps from the first element on. *)

val for_all2 : ('a -> 'b -> bool) -> 'a list -> 'b list -> bool
(** As [List.for_all2], but false for lists of different lengths. *)

val replicate_list : 'a -> int -> 'a list
(** So many copies of a value. *)

val list_remove : 'a -> 'a list -> 'a list
(** Drops the first element that equals the value. *)

val split_last : 'a list -> 'a list * 'a
(** All elements but the last, and the last. *)

val create_hashtable : int -> ('a * 'b) list -> ('a, 'b) Hashtbl.t
(** A table of this size with these bindings. *)

val fst3 : 'a * 'b * 'c -> 'a
(** The first of three. *)

val snd3 : 'a * 'b * 'c -> 'b
(** The second of three. *)

val thd3 : 'a * 'b * 'c -> 'c
(** The third of three. *)

val fst4 : 'a * 'b * 'c * 'd -> 'a
(** The first of four. *)

val snd4 : 'a * 'b * 'c * 'd -> 'b
(** The second of four. *)

val thd4 : 'a * 'b * 'c * 'd -> 'c
(** The third of four. *)

val for4 : 'a * 'b * 'c * 'd -> 'd
(** The fourth of four. *)

(** {1 Files} *)

val find_in_path : string list -> string -> string
(** Looks for a file in each folder, unless its name says where it is. Raises [Not_found]. *)

val remove_file : string -> unit
(** Removes a regular file, if it can. *)

val expand_directory : string -> string -> string
(** Puts the first folder in place of a [+] that begins the second. *)

val split_path_contents : ?sep:char -> string -> string list
(** Splits a list of folders, by default at colons. The empty string has none. *)

val copy_file : in_channel -> out_channel -> unit
(** Copies all that is left. *)

val copy_file_chunk : in_channel -> out_channel -> int -> unit
(** Copies so many bytes. Raises [End_of_file] if there are fewer. *)

val string_of_file : in_channel -> string
(** Reads all that is left. *)

val output_to_file_via_temporary : ?mode:open_flag list -> string -> (string -> out_channel -> 'a) -> 'a
(** Lets a function write a temporary file, which takes the given name if the function returns. *)

val protect_writing_to_file : filename:string -> f:(out_channel -> 'a) -> 'a
(** Lets [f] write a file, which is removed if [f] raises. *)

val chop_extensions : string -> string
(** Cuts a file's name at its first dot. *)

val get_build_path_prefix_map : unit -> Build_path_prefix_map.map option
(** Reads [BUILD_PATH_PREFIX_MAP]. Raises {!Fatal_error} if it is malformed. *)

(** {1 Numbers} *)

val log2 : int -> int
(** The logarithm to base two, rounded down. *)

val align : int -> int -> int
(** Rounds a number up to a multiple of a power of two. *)

val ordinal_suffix : int -> string
(** What follows the number in English: [st], [nd], [rd] or [th]. *)

(** Reads literals as the compiler does, for which one more than the largest number is the smallest. *)
module Int_literal_converter : sig
  val int : string -> int
  (** Raises [Failure] if the number is out of range, as do the others. *)

  val int32 : string -> int32
  (** For a literal without its [l]. *)

  val int64 : string -> int64
  (** For a literal without its [L]. *)

  val nativeint : string -> nativeint
  (** For a literal without its [n]. *)
end

(** {1 Strings} *)

val search_substring : string -> string -> int -> int
(** Where the first string next occurs in the second, from an index. Raises [Not_found]. *)

val replace_substring : before:string -> after:string -> string -> string
(** Replaces each occurrence, from the left. *)

val rev_split_words : string -> string list
(** The words between blanks, the last first. *)

val cut_at : string -> char -> string * string
(** What comes before and after the first such character. Raises [Not_found]. *)

val normalise_eol : string -> string
(** Drops carriage returns. *)

val delete_eol_spaces : string -> string
(** Drops the spaces and tabs that end each line. *)

val edit_distance : string -> string -> int -> int option
(** How many insertions, deletions, changes and swaps of neighbours lie between two strings, if at most the limit. *)

val spellcheck : string list -> string -> string list
(** The names that are nearest to a misspelt one, if any is near. *)

val did_you_mean : Format_doc.formatter -> (unit -> string list) -> unit
(** Adds a line that suggests these names. *)

val print_see_manual : int list Format_doc.printer
(** Refers to the section of OCaml's manual that has these numbers. *)

(** {1 Colours} *)

module Color : sig
  type setting = Auto | Always | Never

  val default_setting : setting
  (** [Auto]: colours on a terminal. *)
end

module Error_style : sig
  type setting = Contextual | Short

  val default_setting : setting
  (** [Contextual]: a report quotes the source. *)
end

(** What the tags [error], [warning], [loc], [hint] and [inline_code] of a format do. *)
module Style : sig
  type color = Black | Red | Green | Yellow | Blue | Magenta | Cyan | White
  type style = FG of color | BG of color | Bold | Reset
  type Format.stag += Style of style list

  (** The texts stand in for the styles when there are no colours. *)
  type tag_style = { ansi : style list; text_open : string; text_close : string }

  type styles = { error : tag_style; warning : tag_style; loc : tag_style; hint : tag_style; inline_code : tag_style }

  val ansi_of_style_l : style list -> string
  (** The escape sequence for these styles. *)

  val as_inline_code : 'a Format_doc.printer -> 'a Format_doc.printer
  (** Prints under the tag [inline_code]. *)

  val inline_code : string Format_doc.printer
  (** {!as_inline_code}, for a string. *)

  val default_styles : styles
  (** The styles at the start. *)

  val get_styles : unit -> styles
  (** The styles in use. *)

  val set_styles : styles -> unit
  (** Replaces them. *)

  val setup : Color.setting option -> unit
  (** Decides on colours, and has the standard formatters handle the tags. Only the first call counts. *)

  val set_tag_handling : Format.formatter -> unit
  (** Has another formatter handle the tags. *)
end

(** {1 Additions to the standard library} *)

module Stdlib : sig
  module List : sig
    type 'a t = 'a list

    val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int
    (** The lexicographic order. *)

    val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool
    (** Whether the lengths and the elements are equal. *)

    val some_if_all_elements_are_some : 'a option t -> 'a t option
    (** The values, unless one is missing. *)

    val split_at : int -> 'a t -> 'a t * 'a t
    (** The first so many elements, and the rest. Raises [Invalid_argument] if there are fewer. *)

    val is_prefix : equal:('a -> 'a -> bool) -> 'a list -> of_:'a list -> bool
    (** Whether [of_] begins with the list. *)
  end

  module String : sig
    include module type of String
    module Set : Set.S with type elt = string
    module Map : Map.S with type key = string
    module Tbl : Hashtbl.S with type key = string

    val print : Format.formatter -> t -> unit
    (** Prints a string as it is. *)
  end
end

(** The message of each kind of alert. *)
type alerts = string Stdlib.String.Map.t
