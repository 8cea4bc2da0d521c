# Messages and programs report the places that a rewriter gives, and ghosts silence most warnings of what is unused.
pannier opt -I +compiler-libs ocamlcommon.cmxa mover.ml -o mover
put faulty.ml 'let x = 1' 'let y = x + "one"'
for way in unchanged ghost nowhere elsewhere; do
  echo "== $way"
  pannier opt -w +a-4-70 -ppx "./mover $way" program.ml -o program 2> messages
  grep -oE '^Warning [0-9]+' messages | sort -u | paste -sd ,
  ./program
  pannier opt -c -ppx "./mover $way" faulty.ml 2> messages || grep '^File' messages
done
