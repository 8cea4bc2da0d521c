module Shortest = Paths (struct
  type t = float

  let none = infinity
  let stay = 0.
  let either = Float.min
  let follow = ( +. )
end)

module Widest = Paths (struct
  type t = int

  let none = 0
  let stay = max_int
  let either = Int.max
  let follow = Int.min
end)

let () =
  let kilometres = Shortest.Closure.best 4 [ (0, 1, 2.5); (1, 3, 4.); (0, 2, 1.); (2, 3, 7.) ] in
  let tonnes = Widest.Closure.best 4 [ (0, 1, 12); (1, 3, 7); (0, 2, 30); (2, 3, 18) ] in
  Printf.printf "shortest: %g km\nheaviest load: %d t\n" kilometres.(0).(3) tonnes.(0).(3)
