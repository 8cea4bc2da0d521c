put c/stubs.c '#include <caml/mlvalues.h>' 'value scaled(value n) { return Val_long(FACTOR * Long_val(n)); }'
put scale.ml 'external scaled : int -> int = "scaled"'
put main.ml 'let () = Printf.printf "%d\n" (Scale.scaled 7)'
pannier opt -ccopt -DFACTOR=2 c/stubs.c scale.ml main.ml && ./a.out

pannier opt -c -ccopt -DFACTOR=3 c/stubs.c
ar rc libstubs.a stubs.o
pannier opt -a -o scale.cmxa scale.cmx -cclib -lstubs
pannier opt -I . scale.cmxa main.cmx && ./a.out
refused stubs.c FACTOR -- pannier opt -c c/stubs.c
