# A(P) holds a file, a member with only types, a plain pack and a functor pack, and has a result signature.
put p.mli 'val name : string'
put r.mli 'val times : int'
put base.ml 'exception Oops' 'let () = print_endline ("Base " ^ P.name)' 'let text = P.name'
put kinds.mli 'type t = Short | Long'
put inner.ml 'let kind = Kinds.Long' 'let text = Base.text ^ "!"'
put repeat.ml 'exception Oops' 'let text = String.concat "" (List.init R.times (fun _ -> Plain.Inner.text))'
put a.mli 'module Base : sig exception Oops end' \
  'module B (_ : sig val times : int end) : sig module Repeat : sig exception Oops val text : string end end'
put main.ml 'module X = A (struct let name = "x" end)' 'module Y = X.B (struct let times = 3 end)' \
  'let () = List.iter print_endline [ Y.Repeat.text; Printexc.to_string X.Base.Oops; Printexc.to_string Y.Repeat.Oops ]'
pannier opt -c -parameter-unit p.mli
pannier opt -c -parameter-of "A(P).B" r.mli
pannier opt -c -for-pack "A(P)" base.ml kinds.mli
pannier opt -c -for-pack "A(P).Plain" inner.ml
pannier opt -pack -for-pack "A(P)" -o plain.cmx inner.cmx
pannier opt -c -for-pack "A(P).B(R)" repeat.ml
pannier opt -pack -for-pack "A(P)" -parameter R -o b.cmx repeat.cmx
pannier opt -pack -parameter P -o a.cmx base.cmx kinds.cmi plain.cmx b.cmx

put outside.ml 'let () = print_endline P.name'
refused parameter -- pannier opt -c outside.ml
refused base.cmx "A(P)" -- pannier opt base.cmx
refused "A(P)" -- pannier opt -pack -o a.cmx base.cmx
refused Base "not among" -- pannier opt -pack -parameter P -o a.cmx plain.cmx

mkdir user
cp a.cmi a.cmx main.ml user
cd user
pannier opt -o main a.cmx main.ml
./main
