(** Output under the control of a format. Nothing is printed until every argument has been given. *)

val fprintf : out_channel -> ('a, out_channel, unit) format -> 'a
(** Prints to a channel. *)

val printf : ('a, out_channel, unit) format -> 'a
(** Prints to [stdout]. *)

val eprintf : ('a, out_channel, unit) format -> 'a
(** Prints to [stderr]. *)

val sprintf : ('a, unit, string) format -> 'a
(** Prints to a new string. *)

val bprintf : Buffer.t -> ('a, Buffer.t, unit) format -> 'a
(** Prints to the end of a buffer. *)

val ifprintf : 'b -> ('a, 'b, 'c, unit) format4 -> 'a
(** Takes the arguments, and prints nothing. *)

val ibprintf : Buffer.t -> ('a, Buffer.t, unit) format -> 'a
(** [ifprintf] with the type of [bprintf]. *)

val kfprintf : (out_channel -> 'd) -> out_channel -> ('a, out_channel, unit, 'd) format4 -> 'a
(** Like [fprintf], and then passes the channel to a function. *)

val ikfprintf : ('b -> 'd) -> 'b -> ('a, 'b, 'c, 'd) format4 -> 'a
(** Like [kfprintf], but prints nothing. *)

val ksprintf : (string -> 'd) -> ('a, unit, string, 'd) format4 -> 'a
(** Like [sprintf], and then passes the string to a function. *)

val kbprintf : (Buffer.t -> 'd) -> Buffer.t -> ('a, Buffer.t, unit, 'd) format4 -> 'a
(** Like [bprintf], and then passes the buffer to a function. *)

val ikbprintf : (Buffer.t -> 'd) -> Buffer.t -> ('a, Buffer.t, unit, 'd) format4 -> 'a
(** Like [kbprintf], but prints nothing. *)

val kprintf : (string -> 'b) -> ('a, unit, string, 'b) format4 -> 'a
[@@deprecated "Use Printf.ksprintf instead."]
(** An old name for [ksprintf]. *)
