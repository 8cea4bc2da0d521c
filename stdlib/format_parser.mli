(** Reads a format while a program runs. Private to the library.

    The compiler reads literals in [compiler/typing/src/infer/format/], and the two must agree. *)

open CamlinternalFormatBasics

(** A format whose arguments are not known. *)
type ('b, 'c, 'e, 'f) some_format = Fmt_EBB : ('a, 'b, 'c, 'd, 'e, 'f) fmt -> ('b, 'c, 'e, 'f) some_format

val parse : strict:bool -> string -> ('b, 'c, 'e, 'f) some_format
(** Raises [Failure] if the text is no format. Unless [strict], flags that mean nothing to their
    conversion are dropped. *)

val parse_as : ('a, 'b, 'c, 'd, 'e, 'f) fmtty -> model:string -> string -> ('a, 'b, 'c, 'd, 'e, 'f) format6
(** Reads a format of a given type. If it has another, [Failure] is raised with a message that shows
    [model]. *)
