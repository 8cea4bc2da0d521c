(** The interpreter of formats behind [Printf], [Format] and [CamlinternalFormat.make_printf]. Private
    to the library. *)

open CamlinternalFormatBasics

type ('out, 'b, 'c) sink = {
  literal : 'out -> string -> 'out;  (** Text of the format itself. *)
  literal_char : 'out -> char -> 'out;
  data : 'out -> string -> 'out;  (** The text of an argument. *)
  data_char : 'out -> char -> 'out;
  call : 'out -> ('b -> 'c) -> 'out;  (** [%a] or [%t] *)
  flush : 'out -> 'out;
  directive : 'out -> formatting_lit -> 'out;
  opening :
    'a 'd 'e 'f 'r.
    'out -> ('a, 'b, 'c, 'd, 'e, 'f) formatting_gen -> ('a, 'r) Arguments.t -> 'out * ('f, 'r) Arguments.t;
  refuse : 'out -> string -> 'out;  (** A conversion that only [Scanf] knows, with a message. *)
}
(** What to do with each kind of piece, as a fold over ['out]. *)

val run :
  ('out, 'b, 'c) sink -> 'out -> ('a, 'b, 'c, _, _, 'f) fmt -> ('a, 'r) Arguments.t -> 'out * ('f, 'r) Arguments.t
(** Sends each piece of a format to a sink, and gives the arguments that are left. *)

val plain :
  text:('out -> string -> 'out) ->
  char:('out -> char -> 'out) ->
  call:('out -> ('b -> 'c) -> 'out) ->
  flush:('out -> 'out) ->
  ('out, 'b, 'c) sink
(** A sink that prints [@] directives as they are written. *)
