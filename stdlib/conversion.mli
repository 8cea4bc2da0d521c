(** The text that each piece of a format prints. Private to the library. *)

open CamlinternalFormatBasics

(** {1 Values} *)

val pad : padty -> int -> string -> string
(** Widens a text to this many bytes. A negative width puts it on the left. *)

val with_digits : int -> string -> string
(** Adds zeros to an integer's text, until it has this many digits. *)

val int : int_conv -> int -> string
(** An integer's text, before any width or precision. *)

val int32 : int_conv -> int32 -> string
(** Like [int]. *)

val nativeint : int_conv -> nativeint -> string
(** Like [int]. *)

val int64 : int_conv -> int64 -> string
(** Like [int]. *)

val float : float_conv -> int option -> float -> string
(** A float's text, with this precision or else the usual one of its letter. *)

val quoted : string -> string
(** A string as a literal. *)

val quoted_char : char -> string
(** A character as a literal. *)

(** {1 Syntax} *)

val int_letter : int_conv -> char
(** The letter of an integer's conversion. *)

val directive : formatting_lit -> string
(** A directive as it is written, except that [@%%] has one percent sign. *)

val signature : (_, _, _, _, _, _, _, _, _, _, _, _) fmtty_rel -> string
(** The plainest format of a type. Two types are the same if these texts are. *)
