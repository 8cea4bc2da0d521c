if pannier opt -c lib.ml 2> /dev/null; then exit 1; fi
pannier opt -no-alias-deps -w -49 -c lib.ml
pannier opt -no-alias-deps -open Lib -c cell.ml -o lib__Cell.cmx
pannier opt -no-alias-deps -open Lib -c show.ml -o lib__Show.cmx
pannier opt -a -o lib.cmxa lib.cmx lib__Cell.cmx lib__Show.cmx
pannier opt lib.cmxa main.ml -o main
./main
put import.ml 'module List = ListLabels'
put user.ml 'let _ = Import.List.map ~f:succ [ 1 ]'
pannier opt -no-alias-deps -c import.ml user.ml
echo "let _ = Lib.Unused.x" > missing.ml
if pannier opt -c missing.ml 2> errors; then exit 1; fi
grep -c "Lib__Unused" errors
