# A functor unit's .cmi serves before its .ml is compiled.
put key.mli 'type t' 'val show : t -> string'
put bag.mli 'type t' 'val one : Key.t -> t' 'val show : t -> string'
put bag.ml 'type t = Key.t list' 'let one key = [ key ]' 'let show bag = String.concat "" (List.map Key.show bag)'
put user.mli 'module Key : sig type t = int val show : t -> string end' 'val bag : Bag(Key).t'
put user.ml 'module Key = struct type t = int let show = string_of_int end' 'module B = Bag (Key)' \
  'let bag = B.one 7' 'let () = print_endline (B.show bag)'
pannier opt -c -parameter-of Bag key.mli
pannier opt -c -parameter Key bag.mli
pannier opt -c user.mli
pannier opt -c -parameter Key bag.ml
pannier opt bag.cmx user.ml && ./a.out

# A member that was compiled for other parameters cannot be named.
put p.mli 'val n : int'
put a.ml 'let n = P.n'
put b.ml 'let n = A.n'
pannier opt -c -parameter-of L p.mli
pannier opt -c -for-pack "L(P)" a.ml
refused '-for-pack "L(P)"' '-for-pack "L"' -- pannier opt -c -for-pack L b.ml
refused '-for-pack "L(P)"' '-for-pack "L(P)()"' -- pannier opt -c -for-pack "L(P)()" b.ml

# A member of a recursive pack may have only an .mli.
put shape.mli 'type t = Leaf | Node of Walk.t'
put walk.mli 'type t = Shape.t list' 'val depth : Shape.t -> int'
put walk.ml 'type t = Shape.t list' \
  'let rec depth = function Shape.Leaf -> 0 | Node all -> 1 + List.fold_left max 0 (List.map depth all)'
put 01-main.ml 'let () = Printf.printf "%d\n" R.(Walk.depth Shape.(Node [ Node []; Leaf ]))'
pannier opt -c -for-recursive-pack R shape.mli walk.mli
pannier opt -c -for-recursive-pack R walk.ml
refused walk.cmi implementation -- pannier opt -pack-recursive -o r.cmx shape.cmi walk.cmi
pannier opt -pack-recursive -o r.cmx shape.cmi walk.cmx
pannier opt r.cmx 01-main.ml && ./a.out
