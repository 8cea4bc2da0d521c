put a.ml 'let x = B.x + C.x + D.x + E.x + Z.x'
put a.mli 'val x : B.t * C.t * D.t'
for file in b.ml c.ml sub/e.ml f.ml 'g h.ml'; do put "$file" 'let x = 1'; done
for file in b.mli d.mli; do put $file 'val x : int'; done
put h.ml 'let y = F.x'
put i.ml 'let y = C.x'
put j.ml 'let y = K.x'
put k.ml 'let y = J.x'
pannier dep -native -I sub a.ml a.mli 'g h.ml' ./h.ml missing.ml
pannier dep -native -I sub -all -one-line b.ml c.ml a.mli a.ml sub/e.ml
pannier dep -modules -open Q c.ml a.mli a.ml
pannier dep -sort a.ml a.mli b.ml b.mli c.ml d.mli f.ml h.ml i.ml | xargs
pannier dep -sort i.ml h.ml f.ml d.mli c.ml b.mli b.ml a.mli a.ml | xargs
pannier dep -sort j.ml k.ml c.ml >/dev/null 2>&1 || echo cycle
