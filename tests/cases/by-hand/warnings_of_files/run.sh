put two-words.ml 'let x = 1'
pannier opt -w +70 -c two-words.ml 2>&1

put aliases.ml 'module Later = Later' '[@@@warning "-49"]' 'module Quiet = Quiet'
pannier opt -no-alias-deps -c aliases.ml 2>&1

put twice.mli 'val apply : int -> int'
put user.ml 'let () = print_int (Twice.apply 2)'
pannier opt -c twice.mli user.ml 2>&1
refused "warning 58" -- pannier opt -warn-error +58 -c user.ml
pannier opt -c -opaque twice.mli && pannier opt -c user.ml 2>&1

put order.ml 'type a = Same | Other type b = Same' 'let both = [ Other; Same ]'
pannier opt -c order.ml 2>&1
pannier opt -principal -c order.ml 2>&1
pannier opt -principal -w -a -c order.ml 2>&1

put cons.ml 'let[@tail_mod_cons] same x = x' \
  'let[@tail_mod_cons] rec copy f = function [] -> f () | x :: rest -> x :: copy f rest'
pannier opt -c cons.ml 2>&1
