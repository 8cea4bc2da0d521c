type t = A.t
