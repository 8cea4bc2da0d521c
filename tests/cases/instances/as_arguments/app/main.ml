module Twice (X : sig val n : int end) = struct let twice = 2 * X.n end

let same (id : Intern(String).Pool.t) : Words.Pool.t = id
let (One.Token.Token first : Two.Token.t) = One.Token.make "a"

let () =
  Edges.Table.add first 1;
  let second = same (Edges.Table.name "b") in
  Printf.printf "%d %d %d\n" (Words.Pool.number first) (Words.Pool.number second) !Two.Token.count

module G = Graph (Int) (struct let id _ = "#" end) (Twice)

let () =
  print_endline (G.View.add 5);
  print_endline (G.View.add 7);
  print_int (G.View.Pool.number (G.View.Pool.find 7))
