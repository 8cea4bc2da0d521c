type t = B.t list
