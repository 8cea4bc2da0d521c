(** Command lines. Each option has a key that starts with a dash, an action and a description. *)

type spec =
  | Unit of (unit -> unit)  (** Takes no argument. *)
  | Bool of (bool -> unit)  (** Takes [true] or [false]. *)
  | Set of bool ref  (** Sets the flag. *)
  | Clear of bool ref  (** Clears the flag. *)
  | String of (string -> unit)  (** Takes any argument. *)
  | Set_string of string ref  (** Stores any argument. *)
  | Int of (int -> unit)  (** Takes an integer. *)
  | Set_int of int ref  (** Stores an integer. *)
  | Float of (float -> unit)  (** Takes a float. *)
  | Set_float of float ref  (** Stores a float. *)
  | Tuple of spec list  (** Takes the arguments of each in turn. *)
  | Symbol of string list * (string -> unit)  (** Takes one of these words. *)
  | Rest of (string -> unit)  (** Takes each remaining argument. *)
  | Rest_all of (string list -> unit)  (** Takes the remaining arguments together. *)
  | Expand of (string -> string array)  (** Inserts arguments, given one. *)

type key = string
type doc = string
type usage_msg = string
type anon_fun = string -> unit

val parse : (key * spec * doc) list -> anon_fun -> usage_msg -> unit
(** Acts on [Sys.argv]. It exits with code 2 after an error, and with 0 after [-help]. *)

val parse_dynamic : (key * spec * doc) list ref -> anon_fun -> usage_msg -> unit
(** Like [parse], with options that the actions may change. *)

val parse_argv :
  ?current:int ref -> string array -> (key * spec * doc) list -> anon_fun -> usage_msg -> unit
(** Like [parse], on any array; raises [Bad] or [Help] instead of exiting. *)

val parse_argv_dynamic :
  ?current:int ref -> string array -> (key * spec * doc) list ref -> anon_fun -> string -> unit
(** Like [parse_argv], with options that the actions may change. *)

val parse_and_expand_argv_dynamic :
  int ref -> string array ref -> (key * spec * doc) list ref -> anon_fun -> string -> unit
(** Like [parse_argv_dynamic], allowing [Expand]. *)

val parse_expand : (key * spec * doc) list -> anon_fun -> usage_msg -> unit
(** Like [parse], allowing [Expand]. *)

exception Help of string
(** The user asked for this text. *)

exception Bad of string
(** An argument is wrong. Actions may raise it too. *)

val usage : (key * spec * doc) list -> usage_msg -> unit
(** Writes [usage_string] to [stderr]. *)

val usage_string : (key * spec * doc) list -> usage_msg -> string
(** The heading, and a line for each option that has a description. *)

val align : ?limit:int -> (key * spec * doc) list -> (key * spec * doc) list
(** Pads the descriptions so that their texts start in one column, no further than [limit]. *)

val current : int ref
(** The index of the argument that is being handled. *)

val read_arg : string -> string array
(** The lines of a file. *)

val read_arg0 : string -> string array
(** The parts of a file that zero bytes end. *)

val write_arg : string -> string array -> unit
(** The inverse of [read_arg]. *)

val write_arg0 : string -> string array -> unit
(** The inverse of [read_arg0]. *)
