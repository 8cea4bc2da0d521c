# A recursive function with `let open ... in function` after its first parameter is not inlined into itself.
put pannier.toml '[executable.app]'
put app/main.ml \
  'module Tree = struct type t = Leaf of int | Left of t * int | Both of t * t end' \
  'let rec graft root =' \
  '  let open Tree in' \
  '  function' \
  '  | Leaf n -> Left (root, n)' \
  '  | Left (t, n) -> Left (graft root t, n)' \
  '  | Both (t, u) -> Both (graft root t, u)' \
  'let plant t = graft (Tree.Leaf 0) t' \
  'let plant a = plant (Tree.Left (a, 1))' \
  'let rec walk k l = match l with [] -> k | x :: r -> walk (plant x) r' \
  'let all l = walk (Tree.Leaf 1) l' \
  'let () = ignore (Sys.opaque_identity all); ignore (Sys.opaque_identity graft)'
lines=$(pannier inspect ir --release app/main.ml 2>/dev/null | wc -l)
if [ "$lines" -gt 0 ] && [ "$lines" -lt 2000 ]; then echo small; else echo "$lines lines"; fi
