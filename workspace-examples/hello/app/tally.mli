(** At most [limit] of the words with their counts: the most frequent first, and then by the alphabet. *)
val most_frequent : limit:int -> string list -> (string * int) list
