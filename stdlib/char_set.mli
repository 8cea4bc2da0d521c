(** The sets of characters of [%\[...\]] conversions, as 32 bytes. Private to the library. *)

val create : unit -> bytes
(** An empty set. *)

val add : bytes -> char -> unit
(** Adds a character. *)

val mem : string -> char -> bool
(** Whether a set has a character. *)

val complement : string -> string
(** The characters that a set lacks. *)
