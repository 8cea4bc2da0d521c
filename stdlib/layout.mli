(** The line-breaking engine behind [Format], after Oppen, "Prettyprinting" (TOPLAS, 1980). Private to
    the library.

    A box or a break waits in a [Lookahead], with all that follows it, until its stretch has ended or
    has filled the line. It is then laid out on a [Page]. Time is linear in the output. Memory holds
    about one line, and a few words for each open box. *)

(** How a box treats its breaks. *)
type style =
  | Horizontal  (** Never splits. *)
  | Vertical  (** Always splits. *)
  | Consistent  (** Splits at all of them, unless the whole box fits. *)
  | Packed  (** Splits where the next part does not fit. *)
  | Structural  (** Like [Packed], and also where a split reduces the indentation. *)

type item =
  | Text of string
  | Break of { fits : Page.gap; splits : Page.gap }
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

type limit = { mutable max_depth : int; mutable ellipsis : string }
(** A box that is nested [max_depth] deep is shown as [ellipsis]. *)

type t

val unbounded : int
(** A width greater than any margin. *)

val create : Page.t -> limit -> t
(** An engine at the start of a line. *)

val set_margin : t -> int -> unit
(** Moves the margin. Until the next [restart], this line and the open boxes keep the room they have. *)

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
