(** Names with their module paths, such as [List.map] and [Set.Make(String).t]. *)

type t = Lident of string | Ldot of t * string | Lapply of t * t

val flatten : t -> string list
(** The names between the dots. Raises [Misc.Fatal_error] if the path applies a functor. *)

val unflatten : string list -> t option
(** Joins names with dots; [None] if there are none. *)

val last : t -> string
(** The name after the last dot. Raises [Misc.Fatal_error] if the path ends with an application. *)

val parse : string -> t
[@@ocaml.deprecated "It splits at every dot, even inside an operator. Use Parse.longident or Longident.unflatten."]
(** Splits a string at its dots. *)
