(** The line-breaking engine behind [Format], after Oppen, "Prettyprinting" (TOPLAS, 1980). Private to
    the library.

    Items wait in a queue until the width of what follows each box and break is known, or certainly
    exceeds the line. Time is linear in the output, and the queue holds about one line. *)

(** How a box treats its breaks. *)
type style =
  | Horizontal  (** Never splits. *)
  | Vertical  (** Always splits. *)
  | Consistent  (** Splits at all of them, unless the whole box fits. *)
  | Packed  (** Splits where the next part does not fit. *)
  | Structural  (** Like [Packed], and also where a split reduces the indentation. *)

type gap = string * int * string
(** Text, a number of spaces, and more text. *)

type item =
  | Text of string
  | Break of { fits : gap; splits : gap }
  | Open_box of style * int
  | Close_box
  | Newline
  | Only_after_split  (** Drops the next item, unless a line has just been started. *)
  | Open_table
  | Close_table
  | Set_tab
  | Tab of { spaces : int; offset : int }
  | Open_mark of (unit -> unit) * (unit -> unit)  (** What to do here, and at the matching close. *)
  | Close_mark

type device = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}
(** Where the result goes. *)

type settings = {
  mutable device : device;
  mutable margin : int;
  mutable max_indent : int;
  mutable max_depth : int;
  mutable ellipsis : string;
}
(** What the user may change. Call [restart] after a change of [max_indent]. *)

type t

val unbounded : int
(** A width greater than any margin. *)

val create : settings -> t
(** An engine at the start of a line. *)

val too_deep : t -> bool
(** Whether the depth of boxes has just reached [max_depth]. *)

val text : t -> int -> string -> unit
(** Adds text that counts as this many columns. *)

val add : t -> item -> unit
(** Adds an item. Within boxes deeper than [max_depth], only marks have an effect. *)

val restart : t -> unit
(** Forgets the waiting items and the open boxes. *)

val finish : t -> newline:bool -> unit
(** Closes every box, writes all that waits, and restarts. *)
