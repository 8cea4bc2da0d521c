module L = Lib (Int)
