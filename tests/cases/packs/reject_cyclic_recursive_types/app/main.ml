type t = Lib.A.t
