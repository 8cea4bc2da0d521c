(** Regular expressions over bytes, and the replacing and splitting of strings with them.

    A pattern has [.], [*], [+], [?], sets in brackets, [^], [$], [\|], groups in [\(] and [\)], [\1] to [\9] and [\b].
    The functions that describe a match refer to the latest one. *)

type regexp
(** A compiled pattern. *)

val regexp : string -> regexp
(** Compiles a pattern; raises [Failure] if it is malformed. *)

val regexp_case_fold : string -> regexp
(** Like [regexp], with letters matching in either case. *)

val quote : string -> string
(** The pattern that matches exactly this text. *)

val regexp_string : string -> regexp
(** Matches exactly this text. *)

val regexp_string_case_fold : string -> regexp
(** Matches this text in either case. *)

val string_match : regexp -> string -> int -> bool
(** Whether a match begins at this position. *)

val search_forward : regexp -> string -> int -> int
(** Where the first match at or after a position begins; raises [Not_found]. *)

val search_backward : regexp -> string -> int -> int
(** Where the last match at or before a position begins; raises [Not_found]. *)

val string_partial_match : regexp -> string -> int -> bool
(** Like [string_match], and also true if the text ends where a match could go on. *)

val matched_string : string -> string
(** The matched part of the string that was searched. *)

val match_beginning : unit -> int
(** Where the match begins. *)

val match_end : unit -> int
(** The position just after the match. *)

val matched_group : int -> string -> string
(** What a group matched; raises [Not_found] if it took no part. *)

val group_beginning : int -> int
(** Where a group's match begins. *)

val group_end : int -> int
(** The position just after a group's match. *)

val global_replace : regexp -> string -> string -> string
(** Replaces every match by a template, in which [\0] to [\9] stand for groups. *)

val replace_first : regexp -> string -> string -> string
(** Replaces the first match by a template. *)

val global_substitute : regexp -> (string -> string) -> string -> string
(** Replaces every match by what a function gives for the whole string. *)

val substitute_first : regexp -> (string -> string) -> string -> string
(** Replaces the first match by what a function gives for the whole string. *)

val replace_matched : string -> string -> string
(** Fills a template with the groups matched in a string. *)

val split : regexp -> string -> string list
(** The parts between matches, ignoring a match at either end. *)

val bounded_split : regexp -> string -> int -> string list
(** Like [split], into at most this many parts. *)

val split_delim : regexp -> string -> string list
(** The parts between matches, with an empty part beside a match at either end. *)

val bounded_split_delim : regexp -> string -> int -> string list
(** Like [split_delim], into at most this many parts. *)

type split_result = Text of string | Delim of string

val full_split : regexp -> string -> split_result list
(** The matches and the parts between them. *)

val bounded_full_split : regexp -> string -> int -> split_result list
(** Like [full_split], with at most this many parts. *)

val string_before : string -> int -> string
(** What precedes a position. *)

val string_after : string -> int -> string
(** What stands from a position on. *)

val first_chars : string -> int -> string
(** This many bytes from the start. *)

val last_chars : string -> int -> string
(** This many bytes from the end. *)
