put dune-project '(lang dune 3.0)'
put lib/dune '(library (name shapes) (modules_without_implementation shapes kinds))'
put lib/shapes.mli 'type t = Kinds.t list' 'module Kinds = Kinds' 'module Area = Area'
put lib/kinds.mli 'type t = Square of int' 'val never : t' 'external same : int -> int = "%identity"'
put lib/area.ml 'let of_kind (Kinds.Square side) = Kinds.same side * side'
put bin/dune '(executable (name main) (libraries shapes))'
put bin/main.ml 'let all : Shapes.t = [ Square 3 ]' \
  'let () = List.iter (fun it -> Printf.printf "%d\n" (Shapes.Area.of_kind it)) all'
pannier run
pannier run --release

put bin/main.ml 'let () = print_int (Shapes.Area.of_kind Shapes.Kinds.never)'
refused bin/main.ml "no implementation" kinds.mli -- pannier build
refused bin/main.ml "no implementation" kinds.mli -- pannier build --release
