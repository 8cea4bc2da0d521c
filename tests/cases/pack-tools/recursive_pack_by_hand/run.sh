put even.mli 'type t = Zero | After of Odd.t' 'val count : t -> int'
put odd.mli 'type t = After of Even.t' 'val count : t -> int'
put even.ml 'type t = Zero | After of Odd.t' 'let count = function Zero -> 0 | After odd -> 1 + Odd.count odd'
put odd.ml 'type t = After of Even.t' 'let count (After even) = 1 + Even.count even'
put main.ml 'let () = print_int Parity.(Even.count (After (After Zero))); print_newline ()'
for source in even.mli odd.mli even.ml odd.ml; do
  pannier opt -c -for-recursive-pack Parity "$source"
done
refused -for-recursive-pack -- pannier opt -pack -o parity.cmx even.cmx odd.cmx
pannier opt -pack-recursive -o parity.cmx even.cmx odd.cmx
pannier opt -o main parity.cmx main.ml
./main

echo 'let _ = Odd.count (After Zero)' >>even.ml
pannier opt -c -for-recursive-pack Parity even.ml
refused even.ml odd.ml initialised -- pannier opt -pack-recursive -o parity.cmx even.cmx odd.cmx
