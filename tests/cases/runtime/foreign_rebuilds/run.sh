export PANNIER_CACHE_DIR=$PWD/.cache
mkdir maker user && cd maker
put pannier.toml '[library.native]' 'c-sources = ["stubs.c"]' '[executable.app]' 'libraries = ["native"]'
put native/limits/answer.h '#define ANSWER 1'
put native/stubs.c '#include <caml/mlvalues.h>' '#include "limits/answer.h"' \
  'value answer(value unit) { return Val_int(ANSWER); }'
put native/c.ml 'external answer : unit -> int = "answer"'
put app/main.ml 'let () = Printf.printf "%d\n" (Native.C.answer ())'
pannier run
put native/limits/answer.h '#define ANSWER 2'
step "the header changed"
pannier pack native -o ../user/native.pack

put native/limits/answer.h '#define ANSWER oops'
refused pannier.toml native/stubs.c oops -- pannier build
put native/limits/answer.h '#define ANSWER 3'
put native/c.ml 'external answer : unit -> int = "anwser"'
refused 'File "native/c.ml", line 1' anwser -- pannier build

cd ../user && rm -r ../maker
put pannier.toml '[dependencies]' 'native = { path = "native.pack" }' '[executable.app]' 'libraries = ["native"]'
put app/main.ml 'let () = Printf.printf "packed %d\n" (Native.C.answer ())'
pannier run
