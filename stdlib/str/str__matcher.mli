(** A backtracking matcher. Its choices are kept on the heap, so long texts need no stack. *)

type t

val compile : fold:bool -> string -> t
(** The matcher for a regular expression; raises [Failure] if it is malformed. *)

val search : t -> partial:bool -> string -> from:int -> until:int -> int array
(** Tries each position from [from] to [until], in either direction. Gives the start and end of each group of the
    first match, where a group that took no part has -1, or an empty array. With [partial], running out of text counts
    as a match. *)
