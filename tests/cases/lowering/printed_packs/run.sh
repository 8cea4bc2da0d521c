# A member is a function of just what it uses, and the pack applies each member once.
put pannier.toml '[library.lib]' 'parameters = ["P", "Q"]' '[library.lib.module.Inner]' 'parameters = ["R"]'
for parameter in p q inner/r; do put lib/$parameter.mli 'val n : int'; done
put lib/a.ml 'let twice () = 2 * Q.n'
put lib/b.ml 'let sum () = P.n + A.twice ()'
put lib/c.ml 'let alone = 1'
put lib/inner/d.ml 'let product = R.n * B.sum ()'
pannier inspect conversion lib
pannier inspect ir lib/b.ml --after lower
