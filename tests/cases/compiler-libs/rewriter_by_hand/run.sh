for program in rewriter host; do
  pannier opt -I +compiler-libs ocamlcommon.cmxa $program.ml -o $program
done
./host 'let x = f [%tool] [%cookie]'
./host 'let x = [%other]'
