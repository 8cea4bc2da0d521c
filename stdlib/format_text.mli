(** Writes a format back as text. Private to the library. *)

val of_format : (_, _, _, _, _, _) CamlinternalFormatBasics.fmt -> string
(** A text for a format. Each argument of a [Custom] conversion is shown as [%?]. *)
