(** Prints a tree node by node, for people. The layout is not that of OCaml's [-dparsetree]. Places are left out when
    [Clflags.locations] is false. *)

open Parsetree

val implementation : Format.formatter -> structure_item list -> unit
(** Prints an implementation. *)

val interface : Format.formatter -> signature_item list -> unit
(** Prints an interface. *)

val top_phrase : Format.formatter -> toplevel_phrase -> unit
(** Prints a phrase of a toplevel. *)

val expression : int -> Format.formatter -> expression -> unit
(** Prints an expression, indented by so many levels. *)

val structure : int -> Format.formatter -> structure -> unit
(** As {!expression}. *)

val payload : int -> Format.formatter -> payload -> unit
(** As {!expression}. *)
