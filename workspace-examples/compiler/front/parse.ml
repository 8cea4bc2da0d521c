open Expr

exception Expected of string

let rec skip = function ' ' :: rest -> skip rest | input -> input

let rec number value = function
  | ('0' .. '9' as digit) :: rest -> number ((10 * value) + Char.code digit - Char.code '0') rest
  | rest -> (Number value, rest)

(* Operands separated by operators of one precedence, grouped to the left. *)
let chain operators operand input =
  let rec extend (left, input) =
    match skip input with
    | sign :: rest when List.mem_assoc sign operators ->
        let right, rest = operand rest in
        extend (Binary (List.assoc sign operators, left, right), rest)
    | rest -> (left, rest)
  in
  extend (operand input)

let rec sum input = chain [ ('+', Add); ('-', Subtract) ] (chain [ ('*', Multiply) ] atom) input

and atom input =
  match skip input with
  | 'x' :: rest -> (Argument, rest)
  | '0' .. '9' :: _ as input -> number 0 input
  | '(' :: rest -> ( match sum rest with inner, ')' :: rest -> (inner, rest) | _ -> raise (Expected ")"))
  | _ -> raise (Expected "a number, x or (")

let expression text =
  match sum (List.of_seq (String.to_seq text)) with
  | expr, [] -> Ok expr
  | _ -> Error "expected an operator"
  | exception Expected what -> Error ("expected " ^ what)
