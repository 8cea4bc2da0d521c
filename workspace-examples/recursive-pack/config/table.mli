type t

(** The table of these keys and values. *)
val of_list : (string * Value.t) list -> t

(** The entries of both tables. Two values under one key are merged. *)
val merge : t -> t -> t

(** The table on one line, by key. *)
val to_string : t -> string
