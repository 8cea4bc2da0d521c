(** Takes the arguments of a format, for [Printing]. Private to the library. *)

open CamlinternalFormatBasics

(** The values that a function of type ['a] needs before it gives an ['r]. *)
type ('a, 'r) t =
  | Done : ('r, 'r) t
  | Next : 'x * ('a, 'r) t -> ('x -> 'a, 'r) t
  | Shown : string * ('a, 'r) t -> ('a, 'r) t  (** What a [Custom] conversion made of the values before. *)

val collect : ('a, _, _, _, _, 'r) fmt -> (('a, 'r) t -> 'r) -> 'a
(** A function that takes the format's arguments and then passes them on. A partial application can be
    used again. The function of a [Custom] conversion runs as soon as its own arguments are there. *)

val discard : ('a, _, _, _, _, 'r) fmt -> ('s -> 'r) -> 's -> 'a
(** A function that takes the format's arguments, runs none of its conversions, and then makes a call. *)

val after_ignored : ('a, _, _, _, _, 'x) ignored -> ('a, 'r) t -> ('x, 'r) t
(** Drops the arguments of a conversion with the flag [_]. Only [%_(] has any. *)

val substitute :
  ('a, 'b, 'c, 'd, 'e, 'f) format6 ->
  ('a, 'b, 'c, 'd, 'e, 'f, 'g, 'h, 'i, 'j, 'k, 'l) fmtty_rel ->
  ('g, 'h, 'i, 'j, 'k, 'l) fmt
(** The argument of a [%(] conversion, with the type of the place where it is printed. It must have
    passed through [collect], which refuses one that has a [Custom] conversion. *)
