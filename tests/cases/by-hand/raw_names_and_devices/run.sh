put m.ml 'let \#val n = let f x = x + n in f' 'let f = ref 3'
put main.ml 'let () = print_int (M.\#val 1 !M.f); print_newline ()'
pannier opt m.ml main.ml -o main
./main
mkfifo pipe
cmp pipe main &
pannier opt m.cmx main.cmx -o pipe
wait $!
test -p pipe
