put a.ml 'let () = let unused = 1 in Thread.join (Thread.create print_endline "ran")'
put linker '#!/bin/sh' 'echo linking > log' 'exec cc "$@"'
chmod +x linker
pannier opt -thread -w=-26 -noautolink -cc ./linker -I +threads unix.cmxa threads.cmxa a.ml -o a 2>&1
cat log
./a
put a.ml 'let () = 1'
refused 'a.ml", line 1' -- pannier opt -c a.ml
ls a.*
