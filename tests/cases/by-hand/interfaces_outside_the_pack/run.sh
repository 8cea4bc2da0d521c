# A Makefile's rule for .cmi files has no -for-pack, since ocamlopt needs none.
put kinds.mli 'type t = Plain | Fancy of int'
put a.mli 'type t' 'val make : Kinds.t -> t' 'val size : t -> int'
put a.ml 'type t = int' 'let make = function Kinds.Plain -> 0 | Fancy n -> n' 'let size t = t'
put b.mli 'val twice : A.t -> int'
put b.ml 'let twice a = 2 * A.size a'
put main.ml 'let () = print_int (P.B.twice (P.A.make (P.Kinds.Fancy 21))); print_newline ()'
pannier opt -c kinds.mli a.mli
pannier opt -c -for-pack P a.ml
pannier opt -c b.mli
pannier opt -c -for-pack P b.ml
pannier opt -pack -o p.cmx kinds.cmi a.cmx b.cmx
pannier opt p.cmx main.ml && ./a.out

# The pack's own interface may name its members.
put p.mli 'module Kinds = Kinds' 'module A : module type of struct include A end' 'module B : module type of B'
pannier opt -c p.mli
pannier opt -pack -o p.cmx kinds.cmi a.cmx b.cmx
pannier opt p.cmx main.ml && ./a.out

put c.ml 'let last = ref None' 'let size (a : A.t) = A.size a'
pannier opt -i -for-pack P c.ml

put a.ml 'type t = int' 'let make _ = 1' 'let size t = t + 1'
pannier opt -c -for-pack P a.ml
refused a.cmx b.cmx inconsistent -- pannier opt -pack -o p.cmx kinds.cmi a.cmx b.cmx

# The types of a functor pack's member depend on the application, so it cannot stay outside.
put key.mli 'type t'
pannier opt -c -parameter-of F key.mli
pannier opt -c -for-pack "F(Key)" a.mli a.ml
refused kinds.cmi '-for-pack "F(Key)"' -- pannier opt -pack -o f.cmx -parameter Key kinds.cmi a.cmx
