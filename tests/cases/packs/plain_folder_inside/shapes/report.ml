module All = Flat
module Inner = Types.Inner
include Number
let show (module S : Types.SHAPE) n = to_string (S.area (Side (of_int n)))
let text = show (module All.Square) 3 ^ " " ^ show (module Flat.Double) 3
