(* A tree-walking interpreter for a small functional language, with environments as maps. *)

module Env = Map.Make (String)

type operator = Add | Subtract | Multiply | Modulo | Less | Equal

type expression =
  | Number of int
  | Variable of string
  | Binary of operator * expression * expression
  | If of expression * expression * expression
  | Let of string * expression * expression
  | Let_rec of string * string * expression * expression
  | Function of string * expression
  | Apply of expression * expression

type value = Int of int | Bool of bool | Closure of closure
and closure = { parameter : string; body : expression; mutable env : value Env.t }

let operate operator a b =
  match (operator, a, b) with
  | Add, Int a, Int b -> Int (a + b)
  | Subtract, Int a, Int b -> Int (a - b)
  | Multiply, Int a, Int b -> Int (a * b)
  | Modulo, Int a, Int b -> Int (a mod b)
  | Less, Int a, Int b -> Bool (a < b)
  | Equal, Int a, Int b -> Bool (a = b)
  | _ -> failwith "not a number"

let rec eval env = function
  | Number n -> Int n
  | Variable name -> Env.find name env
  | Binary (operator, a, b) ->
      let a = eval env a in
      operate operator a (eval env b)
  | If (test, yes, no) -> ( match eval env test with Bool true -> eval env yes | _ -> eval env no)
  | Let (name, bound, body) -> eval (Env.add name (eval env bound) env) body
  | Let_rec (name, parameter, body, rest) ->
      let closure = { parameter; body; env } in
      closure.env <- Env.add name (Closure closure) env;
      eval closure.env rest
  | Function (parameter, body) -> Closure { parameter; body; env }
  | Apply (f, argument) -> (
      match eval env f with
      | Closure { parameter; body; env = inner } -> eval (Env.add parameter (eval env argument) inner) body
      | _ -> failwith "not a function")

let n = Variable "n"
let call name arguments = List.fold_left (fun f a -> Apply (f, a)) (Variable name) arguments
let minus k = Binary (Subtract, n, Number k)

let fibonacci =
  let sum = Binary (Add, call "fib" [ minus 1 ], call "fib" [ minus 2 ]) in
  Let_rec ("fib", "n", If (Binary (Less, n, Number 2), n, sum), call "fib" [ Number 32 ])

let sum_of_squares =
  let next = Binary (Modulo, Binary (Add, Variable "total", Variable "square"), Number 1_000_003) in
  let step = Let ("square", Binary (Multiply, n, n), call "loop" [ minus 1; next ]) in
  let body = Function ("total", If (Binary (Equal, n, Number 0), Variable "total", step)) in
  Let_rec ("loop", "n", body, call "loop" [ Number 2_000_000; Number 0 ])

let () =
  List.iter
    (fun program -> match eval Env.empty program with Int n -> Printf.printf "%d\n" n | _ -> assert false)
    [ fibonacci; sum_of_squares ]
