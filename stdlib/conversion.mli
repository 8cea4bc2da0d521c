(** The interpreter of [%] conversions behind [Printf], [Format] and [Scanf]. Private to the library.

    A format is its text at run time. The type checker has matched that text with the arguments, so
    this module trusts both. *)

(** {1 Syntax} *)

type spec = {
  flags : int;  (** A set of the bits below. *)
  width : int;  (** A number, [absent] or [star]. *)
  precision : int;  (** A number, [absent] or [star]. *)
  size : char;  (** The [l], [L] or [n] before an integer's letter, or else a space. *)
  letter : char;
  next : int;  (** The index after the letter. *)
}
(** One conversion. *)

val skipped : int
(** The flag [_]. *)

val absent : int
(** No width or precision is given. *)

val star : int
(** The width or precision is an argument. *)

val parse : string -> int -> spec
(** The conversion that starts at an index, just after its [%]. Raises [Invalid_argument] if the
    text ends first. *)

val next_percent : string -> int -> int
(** The index of the next [%] from an index, or the length. *)

val inner : string -> spec -> string
(** The format that is nested in a [%(] or [%{] conversion. *)

val set_end : string -> int -> int
(** The index of the bracket that closes the character set which starts at an index. *)

val signature : string -> string
(** The plainest format of the same type. The text need not be trusted: if it is not a format, this
    raises [Failure]. *)

(** {1 Printing} *)

(** Any value. Unlike [Obj.t], this tells the compiler that an array of them is not flat. *)
type argument = Immediate | Block of argument

type cursor = private { text : string; arguments : argument array; mutable used : int }
(** A format that is being printed, with its arguments. *)

val collect : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> (cursor -> 'f) -> 'a
(** A function that takes the format's arguments, and does nothing until it has them all. Each
    complete application has a new cursor, so a partial one can be reused. *)

(** What a conversion asks of the printer, whose [%a] functions have the type ['out -> 'result]. *)
type ('out, 'result) step =
  | Nothing
  | Flush
  | Text of string
  | Call of ('out -> 'result)
  | Nested of string  (** A format to print in this place, through [nest]. *)

val step : cursor -> spec -> ('out, 'result) step
(** Interprets a conversion, and consumes its arguments. *)

val after : string -> spec -> int
(** The index that follows a conversion and any format nested in it. *)

val rewound : cursor -> cursor
(** A new cursor at the first argument, for printing a format again. *)

val nest : cursor -> string -> (cursor -> unit) -> unit
(** Prints another format with the cursor's next arguments. *)
