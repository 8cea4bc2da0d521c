(** The syntax of the [@] directives in the formats of [Format]. Private to the library. *)

type t =
  | Item of Layout.item
  | Open_box  (** Its description, if any, is the rest of the directive. *)
  | Open_tag  (** Its name, if any, is the rest of the directive. *)
  | Close_tag
  | Flush
  | Flush_line
  | Width of int  (** How many columns the next text counts as. *)
  | Lone_at  (** An [@] before a conversion, or at the end. *)
  | Unknown of char

val parse : string -> int -> int -> t * int
(** [parse s i stop] is the directive at [i], just after its [@], and the index that follows it. *)

val literal_end : string -> int -> int -> int
(** [literal_end s i stop] is the index of the next [%] or [@] from [i], or [stop]. *)

val box : string -> Layout.item
(** Opens the box with a description such as ["hov 2"]; raises [Failure] if there is none. *)
