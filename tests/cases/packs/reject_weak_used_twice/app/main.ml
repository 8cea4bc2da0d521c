module S = Store (Int)
