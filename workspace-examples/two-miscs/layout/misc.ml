(** [count] dots, or none if it is negative. *)
let dots count = String.make (max 0 count) '.'
