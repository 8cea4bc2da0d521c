(** The types of formats, as values. Private to the library. *)

open CamlinternalFormatBasics

val of_format : ('a, 'b, 'c, 'd, 'e, 'f) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) fmtty
(** What a format takes. *)

val check : (_, _, _, _, _, _) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) fmtty -> ('a, 'b, 'c, 'd, 'e, 'f) fmt option
(** The same format, if it takes what a type lists. One with a [Custom] conversion fits no type. *)

(** A format whose first conversion has a value. *)
type ('a, 'b, 'c, 'd, 'e, 'f) with_value =
  | Param_format_EBB : ('x -> 'a, 'b, 'c, 'd, 'e, 'f) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) with_value

val unignored :
  ('a, 'b, 'c, 'd, 'y, 'x) ignored -> ('x, 'b, 'c, 'y, 'e, 'f) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) with_value
(** A conversion without its flag [_], followed by a format. *)
