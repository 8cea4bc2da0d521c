export OCAMLRUNPARAM=l=256k
pannier run overflow.ml
pannier run tail.ml
