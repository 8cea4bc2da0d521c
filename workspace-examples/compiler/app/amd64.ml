type register = string

let argument = "rdi"
let result = "rax"
let scratch = [ "rcx"; "rdx"; "rsi"; "r8"; "r9" ]
let constant = Printf.sprintf "mov %s, %d"
let move = Printf.sprintf "mov %s, %s"

let operate (operator : Front.Expr.operator) =
  Printf.sprintf "%s %s, %s" (match operator with Add -> "add" | Subtract -> "sub" | Multiply -> "imul")
