(* Integrates, differentiates and composes functions of floats that are chosen while it runs. *)

let simpson f low high steps =
  let width = (high -. low) /. float steps and sum = ref (f low +. f high) in
  for i = 1 to steps - 1 do
    sum := !sum +. (float (2 + (2 * (i land 1))) *. f (low +. (float i *. width)))
  done;
  !sum *. width /. 3.

let derivative f x = (f (x +. 1e-5) -. f (x -. 1e-5)) /. 2e-5

let runge_kutta slope start steps =
  let step = 1. /. float steps and y = ref start in
  for i = 0 to steps - 1 do
    let t = float i *. step in
    let a = slope t !y in
    let b = slope (t +. (step /. 2.)) (!y +. (step /. 2. *. a)) in
    y := !y +. (step *. b)
  done;
  !y

type formula = X | Number of float | Sum of formula * formula | Product of formula * formula | Inverse of formula

let rec compile : formula -> float -> float = function
  | X -> fun x -> x
  | Number n -> fun _ -> n
  | Sum (a, b) ->
      let a = compile a and b = compile b in
      fun x -> a x +. b x
  | Product (a, b) ->
      let a = compile a and b = compile b in
      fun x -> a x *. b x
  | Inverse a ->
      let a = compile a in
      fun x -> 1. /. a x

let formulas = [ Product (X, X); Inverse (Sum (Number 1., Product (X, X))); Product (Sum (X, Number 2.), Sum (X, X)) ]

let mixers : (int64 -> int -> int64) array =
  [| (fun h n -> Int64.(add (mul h 31L) (of_int n))); (fun h n -> Int64.(logxor (shift_left h 5) (of_int n))) |]

let () =
  let curves = Array.of_list (List.map compile formulas) in
  let area f = simpson f 0. 1. 3_000_000 in
  Array.iter (fun f -> Printf.printf "%.6f %.4f\n" (area f) (area (derivative f))) curves;
  let slopes = Array.map (fun rate t y -> (rate *. t) -. y) [| 0.; 1.; 2.; 3. |] in
  Array.iter (fun slope -> Printf.printf "%.6f\n" (runge_kutta slope 1. 3_000_000)) slopes;
  let hash = ref 1L in
  for n = 1 to 30_000_000 do
    hash := mixers.(n land 1) !hash n
  done;
  Printf.printf "%Ld\n" !hash
