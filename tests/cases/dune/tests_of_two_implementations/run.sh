put dune-project '(lang dune 3.10)'
put v/dune '(library (name v) (virtual_modules v))'
put v/v.mli 'val n : int'
for n in 1 2; do
  put i$n/dune "(library (name i$n) (implements v))"
  put i$n/v.ml "let n = $n"
  put t$n/dune "(test (name t$n) (libraries v i$n))"
  put t$n/t$n.ml "let () = assert (V.n = $n)"
done
pannier test t1 t2 >/dev/null
pannier inspect calls t2/t2.ml | grep -c assert
refused "no test called t3" -- pannier test t3
