open List
module Unused : sig end = struct
  type t = A
  exception E
  let value = 1
end
let ignores argument = function 1 | 1 -> 0 | _ -> let local = 1 in 2
let () = print_endline __LOC__
# 40 "directive.ml"
let () = try (assert false) with Assert_failure (file, line, column) -> Printf.printf "%s %d %d\n" file line column
