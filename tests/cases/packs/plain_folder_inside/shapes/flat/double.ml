let area side = Number.mul (Number.of_int 2) (Square.area side)
let wrap side = Square.Square side
