status() { "$@" >/dev/null 2>&1 && echo 0 || echo $?; }
put a.mli 'val n : int'
put a.ml 'let n = 1'
put b.ml 'let n = A.n'
put c.ml 'let n = A.n + B.n'

echo "usage: $(status pannier opt) $(status pannier opt -nope a.ml) $(status pannier opt -c -a a.ml) $(status pannier opt -pack a.cmx)"
refused a.mli .cmi -- pannier opt -c a.ml
refused missing.ml -- pannier opt -c missing.ml
pannier opt -c a.mli a.ml b.ml
refused a.cmx "both define" -- pannier opt a.cmx a.cmx

echo 'val m : int' >>a.mli
pannier opt -c a.mli
refused a.cmi b.cmi inconsistent -- pannier opt -c c.ml
printf x >>a.cmi
refused a.cmi damaged -- pannier opt -c b.ml
echo other >a.cmi
refused a.cmi version -- pannier opt -c b.ml

put box.ml 'let n = 1'
mkdir out
pannier opt -c -for-pack Box box.ml
refused "also called Box" -- pannier opt -pack -o out/box.cmx box.cmx
put values.mli 'val n : int'
pannier opt -c -for-pack Box values.mli
refused values.mli -- pannier opt -pack -o out/box.cmx values.cmi

# ocamlopt asks for -for-pack only with the implementation.
put late.mli 'type t' 'val v : t' 'val show : t -> string'
put late.ml 'type t = string' 'let v = "late"' 'let show v = v'
put main.ml 'let () = print_endline Box.Late.(show v)'
pannier opt -c late.mli
pannier opt -c -for-pack Box late.ml
pannier opt -pack -o out/box.cmx late.cmx
rm box.*
pannier opt -I out box.cmx main.ml && ./a.out
