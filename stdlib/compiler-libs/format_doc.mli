(** Documents: text with the boxes and breaks of [Format], kept as a value and laid out later. *)

(** Documents as immutable values. A printer adds to the end of one. *)
module Doc : sig
  type box_type = H | V | HV | HoV | B
  type stag = Format.stag

  type element =
    | Text of string
    | With_size of int  (** The width that the next text counts for. *)
    | Open_box of { kind : box_type; indent : int }
    | Close_box
    | Open_tag of Format.stag
    | Close_tag
    | Open_tbox
    | Tab_break of { width : int; offset : int }
    | Set_tab
    | Close_tbox
    | Simple_break of { spaces : int; indent : int }
    | Break of { fits : string * int * string; breaks : string * int * string }
    | Flush of { newline : bool }
    | Newline
    | If_newline
    | Deprecated of (Format.formatter -> unit)  (** Output that is made when the document is laid out. *)

  type t
  type ('a, 'b) fmt = ('a, t, t, 'b) format4
  type printer0 = t -> t
  type 'a printer = 'a -> printer0

  val empty : t
  (** No elements. *)

  val format : Format.formatter -> t -> unit
  (** Lays a document out. *)

  val fold : ('acc -> element -> 'acc) -> 'acc -> t -> 'acc
  (** Goes through the elements from the first. *)

  val msg : ('a, t) fmt -> 'a
  (** The document that a format describes. *)

  val kmsg : (t -> 'b) -> ('a, 'b) fmt -> 'a
  (** Passes the result of {!msg} to a function. *)

  val printf : ('a, printer0) fmt -> 'a
  (** Adds what a format describes to the document that follows its arguments. *)

  val kprintf : (t -> 'b) -> ('a, t -> 'b) fmt -> 'a
  (** Passes the result of {!printf} to a function. *)

  val open_box : box_type -> int -> printer0
  (** Adds [Open_box]. *)

  val close_box : printer0
  (** Adds [Close_box]. *)

  val text : string printer
  (** Adds words, with a break for each space and a new line for each line feed. *)

  val string : string printer
  (** Adds [Text]. *)

  val bytes : bytes printer
  (** Adds bytes as text. *)

  val with_size : int printer
  (** Adds [With_size]. *)

  val int : int printer
  (** Adds an integer, in decimal. *)

  val float : float printer
  (** Adds a float, as [string_of_float] spells it. *)

  val char : char printer
  (** Adds a character. *)

  val bool : bool printer
  (** Adds [true] or [false]. *)

  val space : printer0
  (** Adds a break of one space. *)

  val cut : printer0
  (** Adds a break of no width. *)

  val break : spaces:int -> indent:int -> printer0
  (** Adds [Simple_break]. *)

  val custom_break : fits:string * int * string -> breaks:string * int * string -> printer0
  (** Adds [Break]. *)

  val force_newline : printer0
  (** Adds [Newline]. *)

  val if_newline : printer0
  (** Adds [If_newline]. *)

  val flush : printer0
  (** Adds a [Flush] with no new line. *)

  val force_stop : printer0
  (** Adds a [Flush] with a new line. *)

  val open_tbox : printer0
  (** Adds [Open_tbox]. *)

  val set_tab : printer0
  (** Adds [Set_tab]. *)

  val tab : printer0
  (** Adds a [Tab_break] of no width. *)

  val tab_break : width:int -> offset:int -> printer0
  (** Adds [Tab_break]. *)

  val close_tbox : printer0
  (** Adds [Close_tbox]. *)

  val open_tag : stag printer
  (** Adds [Open_tag]. *)

  val close_tag : printer0
  (** Adds [Close_tag]. *)

  val list : ?sep:printer0 -> 'a printer -> 'a list printer
  (** Adds each element, with [sep] between two. By default nothing is. *)

  val iter : ?sep:printer0 -> iter:(('a -> unit) -> 'b -> unit) -> 'a printer -> 'b printer
  (** As {!list}, for what [iter] yields. *)

  val array : ?sep:printer0 -> 'a printer -> 'a array printer
  (** As {!list}. *)

  val seq : ?sep:printer0 -> 'a printer -> 'a Seq.t printer
  (** As {!list}. *)

  val option : ?none:printer0 -> 'a printer -> 'a option printer
  (** Adds the value, or else [none]. *)

  val result : ok:'a printer -> error:'e printer -> ('a, 'e) result printer
  (** Uses the printer that fits the case. *)

  val either : left:'a printer -> right:'b printer -> ('a, 'b) Either.t printer
  (** As {!result}. *)
end

type doc = Doc.t
type t = doc

(** Collects a document. *)
type formatter

type 'a printer = formatter -> 'a -> unit
type 'a format_printer = Format.formatter -> 'a -> unit

val formatter : doc ref -> formatter
(** A formatter that adds to the document in a reference. *)

val compat : 'a printer -> 'a format_printer
(** Makes a printer for [Format]. *)

val compat1 : ('p1 -> 'a printer) -> 'p1 -> 'a format_printer
(** As {!compat}, with one parameter. *)

val compat2 : ('p1 -> 'p2 -> 'a printer) -> 'p1 -> 'p2 -> 'a format_printer
(** As {!compat}, with two. *)

val deprecated_printer : (Format.formatter -> unit) -> formatter -> unit
(** Adds a [Deprecated] element. *)

val deprecated : 'a format_printer -> 'a printer
(** The converse of {!compat}. *)

val deprecated1 : ('p1 -> 'a format_printer) -> 'p1 -> 'a printer
(** The converse of {!compat1}. *)

val doc_printf : ('a, formatter, unit, doc) format4 -> 'a
(** The document that a format describes. *)

val kdoc_printf : (doc -> 'r) -> ('a, formatter, unit, 'r) format4 -> 'a
(** Passes the result of {!doc_printf} to a function. *)

val doc_printer : 'a printer -> 'a Doc.printer
(** Makes a printer for immutable documents. *)

val pp_doc : doc printer
(** Adds a whole document. *)

val pp_print_substring : pos:int -> len:int -> string printer
(** Adds a part of a string. *)

val pp_print_substring_as : pos:int -> len:int -> formatter -> int -> string -> unit
(** Adds a part of a string, which counts for the given width. *)

val comma : unit printer
(** Adds a comma and a break. *)

val pp_two_columns : ?sep:string -> ?max_lines:int -> formatter -> (string * string) list -> unit
(** Adds a table, with its first column set to the right. Dots stand for the middle of one that is too long. *)

(** {1 The functions of [Format]} *)

val fprintf : formatter -> ('a, formatter, unit) format -> 'a
(** As [Format.fprintf]. *)

val kfprintf : (formatter -> 'a) -> formatter -> ('b, formatter, unit, 'a) format4 -> 'b
(** As [Format.kfprintf]. *)

val asprintf : ('a, formatter, unit, string) format4 -> 'a
(** As [Format.asprintf]. *)

val kasprintf : (string -> 'a) -> ('b, formatter, unit, 'a) format4 -> 'b
(** As [Format.kasprintf]. *)

val dprintf : ('a, formatter, unit, formatter -> unit) format4 -> 'a
(** As [Format.dprintf]. *)

val kdprintf : ((formatter -> unit) -> 'a) -> ('b, formatter, unit, 'a) format4 -> 'b
(** As [Format.kdprintf]. *)

val pp_print_string : string printer
(** As [Format.pp_print_string]. *)

val pp_print_text : string printer
(** As [Format.pp_print_text]. *)

val pp_print_bytes : bytes printer
(** As [Format.pp_print_bytes]. *)

val pp_print_as : formatter -> int -> string -> unit
(** As [Format.pp_print_as]. *)

val pp_print_char : char printer
(** As [Format.pp_print_char]. *)

val pp_print_int : int printer
(** As [Format.pp_print_int]. *)

val pp_print_float : float printer
(** As [Format.pp_print_float]. *)

val pp_print_bool : bool printer
(** As [Format.pp_print_bool]. *)

val pp_print_nothing : unit printer
(** As [Format.pp_print_nothing]. *)

val pp_print_iter : ?pp_sep:unit printer -> (('a -> unit) -> 'b -> unit) -> 'a printer -> 'b printer
(** As [Format.pp_print_iter]. *)

val pp_print_list : ?pp_sep:unit printer -> 'a printer -> 'a list printer
(** As [Format.pp_print_list]. *)

val pp_print_array : ?pp_sep:unit printer -> 'a printer -> 'a array printer
(** As [Format.pp_print_array]. *)

val pp_print_seq : ?pp_sep:unit printer -> 'a printer -> 'a Seq.t printer
(** As [Format.pp_print_seq]. *)

val pp_print_option : ?none:unit printer -> 'a printer -> 'a option printer
(** As [Format.pp_print_option]. *)

val pp_print_result : ok:'a printer -> error:'e printer -> ('a, 'e) result printer
(** As [Format.pp_print_result]. *)

val pp_print_either : left:'a printer -> right:'b printer -> ('a, 'b) Either.t printer
(** As [Format.pp_print_either]. *)

val pp_open_stag : Format.stag printer
(** As [Format.pp_open_stag]. *)

val pp_close_stag : unit printer
(** As [Format.pp_close_stag]. *)

val pp_open_box : int printer
(** As [Format.pp_open_box]. *)

val pp_close_box : unit printer
(** As [Format.pp_close_box]. *)

val pp_print_space : unit printer
(** As [Format.pp_print_space]. *)

val pp_print_cut : unit printer
(** As [Format.pp_print_cut]. *)

val pp_print_break : formatter -> int -> int -> unit
(** As [Format.pp_print_break]. *)

val pp_print_custom_break : formatter -> fits:string * int * string -> breaks:string * int * string -> unit
(** As [Format.pp_print_custom_break]. *)

val pp_open_tbox : unit printer
(** As [Format.pp_open_tbox]. *)

val pp_close_tbox : unit printer
(** As [Format.pp_close_tbox]. *)

val pp_set_tab : unit printer
(** As [Format.pp_set_tab]. *)

val pp_print_tab : unit printer
(** As [Format.pp_print_tab]. *)

val pp_print_tbreak : formatter -> int -> int -> unit
(** As [Format.pp_print_tbreak]. *)

val pp_print_if_newline : unit printer
(** As [Format.pp_print_if_newline]. *)

val pp_force_newline : unit printer
(** As [Format.pp_force_newline]. *)

val pp_print_flush : unit printer
(** As [Format.pp_print_flush]. *)

val pp_print_newline : unit printer
(** As [Format.pp_print_newline]. *)
