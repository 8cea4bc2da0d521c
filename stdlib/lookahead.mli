(** The items that [Layout] has received and not yet laid out, oldest first, with their widths.
    Private to the library.

    A {e stretch} is the run of items that decides a line break. That of a box reaches to the end of
    the box. That of a break reaches through the next break of the same box, or else to the end of
    the box. Widths count columns as if everything were on one line. *)

type 'a entry = private {
  item : 'a;
  offset : int;  (** The width of all that came before. *)
  width : int;
  mutable stretch : int;  (** The width of its stretch, or a negative number while that is open. *)
  outer : int;  (** For an open stretch, the serial number of the open one before it. *)
}

type 'a t

val create : 'a -> 'a t
(** An empty window. The argument fills the slots that are not in use. *)

val clear : 'a t -> unit
(** Forgets every item, and counts columns from 0 again. *)

val is_empty : 'a t -> bool
(** Whether no item waits. *)

val push : 'a t -> 'a -> int -> unit
(** Adds an item of this width, which is a stretch by itself. *)

val push_opening : 'a t -> 'a -> unit
(** Adds the start of a box. *)

val push_break : 'a t -> 'a -> int -> unit
(** Adds a break of this width. *)

val push_closing : 'a t -> 'a -> unit
(** Adds the end of the innermost box. *)

val bypass : 'a t -> int -> bool
(** Whether an item of this width need not wait, since nothing does. If so, its width is counted. *)

val is_due : 'a t -> int -> bool
(** Whether there is an oldest item, and either its stretch has ended or this many columns wait. *)

val take : 'a t -> 'a entry
(** Removes the oldest item, which must exist. *)

val overcount : 'a t -> int -> unit
(** Until the next [clear], counts this many more columns as waiting than there are. *)
