let n = P.n
