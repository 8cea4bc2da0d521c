module S = Shapes (struct include Int let of_int n = n end)
let (S.Flat.Square.Square (Side n)) = S.Flat.Double.wrap (Side 4)
module Sealed : sig
  module Types : sig type side = Side of int end
  module Report : sig module All : sig module Double : sig val area : Types.side -> int end end end
end = Shapes (struct include Int let of_int n = n end)
let () = Printf.printf "%d " (Sealed.Report.All.Double.area (Side 5))
let sides : S.Report.Inner.t = [ Side n ]
let () = Printf.printf "%s %d %d\n" S.Report.text (S.Report.All.Double.area (List.hd sides)) (S.Report.mul 2 3)
