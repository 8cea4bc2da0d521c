(** Moves the cursor of a terminal, with ANSI escape sequences. *)

type status = Uninitialised | Bad_term | Good_term

val setup : out_channel -> status
(** [Good_term] if the channel is a terminal, and [TERM] names one that is not dumb. *)

val num_lines : out_channel -> int
(** The terminal's height, or 24 if it is unknown. *)

val backup : out_channel -> int -> unit
(** Moves up so many lines. *)

val resume : out_channel -> int -> unit
(** Moves down so many lines. *)

val standout : out_channel -> bool -> unit
(** Turns underlining on or off. *)
