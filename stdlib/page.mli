(** The output of a formatter, and the place that it has reached on the line. Private to the library. *)

type device = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}
(** Where the result goes. *)

type t = {
  mutable device : device;
  mutable margin : int;
  mutable max_indent : int;
  mutable column : int;
  mutable indent : int;  (** The column at which this line began. *)
  mutable blank : bool;  (** Whether no text has been written since the last split. *)
}

type gap = string * int * string
(** Text, a number of spaces, and more text. *)

val create : device -> t
(** A page with the default geometry, at the start of a line. *)

val room : t -> int
(** The columns that are left before the margin. *)

val text : t -> int -> string -> unit
(** Writes text that counts as this many columns. *)

val gap : t -> gap -> unit
(** Writes a gap on this line. *)

val split : t -> int -> gap -> unit
(** Writes a gap across a line break. Its spaces count from this column, and stop at [max_indent]. *)
