# Calls between the packs of a family are direct in both profiles, and an edit to one body compiles one unit.
export PANNIER_CACHE_DIR=$PWD/.cache
put pannier.toml '[library.low]' 'parameters = ["N : sig val n : int val unused : int end"]' '[library.high]' 'parameters = ["N : sig val n : int val unused : int end"]' \
  'libraries = ["low(N)"]' '[library.three]' '[executable.app]' 'libraries = ["three", "high(Three)"]'
put three/three.ml 'let n = 3' 'let unused = 0'
put low/a.ml 'let[@inline never] add x = x + N.n'
put high/b.ml 'let[@inline never] twice x = 1 + Low.A.add x'
put app/main.ml 'let () = Printf.printf "%d\n" (High.B.twice 1)'
step first
put low/a.ml 'let[@inline never] add x = x - N.n'
step edited
pannier inspect calls high/b.ml
pannier inspect calls high/b.ml --release
pannier inspect conversion High
pannier inspect parameters Low
pannier inspect interface High
pannier inspect graph app
