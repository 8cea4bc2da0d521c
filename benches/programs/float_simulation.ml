(* Bodies under gravity, with vectors as records, and heat spreading over a grid. *)

type vector = { x : float; y : float; z : float }
type body = { mass : float; mutable position : vector; mutable velocity : vector }

let add a b = { x = a.x +. b.x; y = a.y +. b.y; z = a.z +. b.z }
let scale k a = { x = k *. a.x; y = k *. a.y; z = k *. a.z }
let subtract a b = add a (scale (-1.) b)
let dot a b = (a.x *. b.x) +. (a.y *. b.y) +. (a.z *. b.z)
let zero = { x = 0.; y = 0.; z = 0. }

let pull body other =
  let offset = subtract other.position body.position in
  let square = dot offset offset +. 0.01 in
  scale (other.mass /. (square *. sqrt square)) offset

let step bodies dt =
  let accelerate body =
    let acceleration = Array.fold_left (fun sum other -> add sum (pull body other)) zero bodies in
    body.velocity <- add body.velocity (scale dt acceleration)
  in
  Array.iter accelerate bodies;
  Array.iter (fun body -> body.position <- add body.position (scale dt body.velocity)) bodies

let orbits () =
  let body index =
    let angle = float index in
    let position = { x = cos angle *. angle; y = sin angle *. angle; z = 0.1 *. angle } in
    { mass = 1. +. (angle /. 10.); position; velocity = scale 0.1 { zero with x = -.position.y; y = position.x } }
  in
  let bodies = Array.init 30 body in
  for _ = 1 to 30_000 do
    step bodies 0.001
  done;
  Array.fold_left (fun energy body -> energy +. (0.5 *. body.mass *. dot body.velocity body.velocity)) 0. bodies

let diffusion () =
  let size = 200 in
  let grid () = Array.init size (fun row -> Array.make size (if row = 0 then 100. else 0.)) in
  let rec relax rounds old fresh =
    if rounds = 0 then old.(10).(size / 2)
    else begin
      for i = 1 to size - 2 do
        for j = 1 to size - 2 do
          fresh.(i).(j) <- 0.25 *. (old.(i - 1).(j) +. old.(i + 1).(j) +. old.(i).(j - 1) +. old.(i).(j + 1))
        done
      done;
      relax (rounds - 1) fresh old
    end
  in
  relax 2000 (grid ()) (grid ())

let () = Printf.printf "%.6f %.6f\n" (orbits ()) (diffusion ())
