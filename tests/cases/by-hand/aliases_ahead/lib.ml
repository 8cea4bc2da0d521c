module Cell = Lib__Cell
module Show = Lib__Show
module Unused = Lib__Unused
