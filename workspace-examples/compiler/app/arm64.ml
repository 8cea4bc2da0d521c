type register = int

let argument = 0
let result = 0
let scratch = List.init 7 (( + ) 9)
let constant = Printf.sprintf "mov x%d, #%d"
let move = Printf.sprintf "mov x%d, x%d"

let operate (operator : Front.Expr.operator) target source =
  let name = match operator with Add -> "add" | Subtract -> "sub" | Multiply -> "mul" in
  Printf.sprintf "%s x%d, x%d, x%d" name target target source
