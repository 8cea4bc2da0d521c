(* An interpreter for structured code on a typed stack, in the manner of WebAssembly: boxed integers, a large match, and
   branches that leave blocks by raising. *)

type value = I32 of int32 | I64 of int64 | F64 of float
type operator = Add | Sub | Mul | Rem | Xor | Shift | Less

type instruction =
  | Const of value
  | Get of int
  | Set of int
  | Binary of operator
  | Widen
  | To_float
  | Load
  | Store
  | Block of instruction list
  | Loop of instruction list
  | If of instruction list * instruction list
  | Branch of int
  | Branch_if of int
  | Call of int

type func = { parameters : int; locals : int; body : instruction list }

exception Leave of int * value list
exception Trap of string

let memory = Bytes.make 65536 '\000'
let truth holds = I32 (if holds then 1l else 0l)

let binary operator a b =
  match (operator, a, b) with
  | Add, I32 a, I32 b -> I32 (Int32.add a b)
  | Sub, I32 a, I32 b -> I32 (Int32.sub a b)
  | Mul, I32 a, I32 b -> I32 (Int32.mul a b)
  | Rem, I32 a, I32 b -> I32 (Int32.unsigned_rem a b)
  | Less, I32 a, I32 b -> truth (a < b)
  | Add, I64 a, I64 b -> I64 (Int64.add a b)
  | Xor, I64 a, I64 b -> I64 (Int64.logxor a b)
  | Shift, I64 a, I64 b -> I64 (Int64.shift_left a (Int64.to_int b))
  | Add, F64 a, F64 b -> F64 (a +. b)
  | _ -> raise (Trap "operands")

let rec run functions locals stack = function
  | [] -> stack
  | instruction :: rest -> run functions locals (step functions locals stack instruction) rest

and step functions locals stack instruction =
  match (instruction, stack) with
  | Const v, _ -> v :: stack
  | Get i, _ -> locals.(i) :: stack
  | Set i, v :: stack -> locals.(i) <- v; stack
  | Binary operator, b :: a :: stack -> binary operator a b :: stack
  | Widen, I32 n :: stack -> I64 (Int64.of_int32 n) :: stack
  | To_float, I32 n :: stack -> F64 (Int32.to_float n) :: stack
  | Load, I32 at :: stack -> I64 (Bytes.get_int64_le memory (Int32.to_int at)) :: stack
  | Store, I64 n :: I32 at :: stack -> Bytes.set_int64_le memory (Int32.to_int at) n; stack
  | Block body, _ -> (
      try run functions locals stack body
      with Leave (depth, stack) -> if depth = 0 then stack else raise (Leave (depth - 1, stack)))
  | Loop body, _ -> (
      match run functions locals stack body with
      | stack -> stack
      | exception Leave (0, stack) -> step functions locals stack instruction
      | exception Leave (depth, stack) -> raise (Leave (depth - 1, stack)))
  | If (yes, no), I32 test :: stack -> run functions locals stack (if test <> 0l then yes else no)
  | Branch depth, _ -> raise (Leave (depth, stack))
  | Branch_if depth, I32 test :: stack -> if test <> 0l then raise (Leave (depth, stack)) else stack
  | Call index, _ ->
      let callee = functions.(index) in
      let locals = Array.make callee.locals (I32 0l) in
      List.iteri (fun i v -> locals.(i) <- v) (List.take callee.parameters stack);
      run functions locals [] callee.body @ List.drop callee.parameters stack
  | _ -> raise (Trap "stack")

let i32 n = Const (I32 (Int32.of_int n))

let fibonacci =
  let smaller k = [ Get 0; i32 k; Binary Sub; Call 0 ] in
  { parameters = 1; locals = 1; body = [ Get 0; i32 2; Binary Less; If ([ Get 0 ], smaller 1 @ smaller 2 @ [ Binary Add ]) ] }

let scramble =
  let address = [ Get 1; i32 40503; Binary Mul; i32 65000; Binary Rem; Set 2 ] in
  let mix = [ Get 2; Get 2; Load; Const (I64 3L); Binary Shift; Get 1; Widen; Binary Xor; Store ] in
  let count = [ Get 3; Get 2; To_float; Binary Add; Set 3; Get 1; i32 1; Binary Add; Set 1 ] in
  let turn = [ Get 0; Get 1; Binary Less; Branch_if 1 ] @ address @ mix @ count @ [ Branch 0 ] in
  { parameters = 1; locals = 4; body = [ Const (F64 0.); Set 3; Block [ Loop turn ]; Get 3; i32 800; Load ] }

let () =
  run [| fibonacci; scramble |] [||] [] [ i32 32; Call 0; i32 3_000_000; Call 1 ]
  |> List.iter (function I32 n -> Printf.printf "%ld\n" n | I64 n -> Printf.printf "%Ld\n" n | F64 x -> Printf.printf "%.0f\n" x)
