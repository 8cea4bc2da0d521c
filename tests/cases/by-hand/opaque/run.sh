put shown.mli 'val greet : string -> string' 'exception Rude' 'module Inner : sig val n : int end'
put shown.ml 'let greet name = "hello " ^ name' 'exception Rude' 'module Inner = struct let n = 1 end'
put main.ml 'let () = Printf.printf "%s %d %s\n" (Shown.greet "you") Shown.Inner.n (Printexc.to_string Shown.Rude)'
edit() { sed -i "$1" shown.ml && pannier opt -c shown.ml; }

pannier opt -c shown.mli shown.ml main.ml
edit s/hello/hi/
refused inconsistent implementation Shown -- pannier opt shown.cmx main.cmx

pannier opt -c -opaque shown.mli shown.ml
pannier opt -c main.ml
edit 's/= 1/= 2/'
pannier opt shown.cmx main.cmx && ./a.out

# An importer may also be compiled before the implementation is.
rm shown.cmx
pannier opt -c shown.mli main.ml
edit s/hi/hey/
pannier opt -I +str str.cmxa shown.cmx main.cmx && ./a.out
pannier opt -i shown.ml
