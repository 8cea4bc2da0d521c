# staged_pps, declared variables and files, corrections, and the lint alias.
put dune-project '(lang dune 3.8)'
put dune '(vendored_dirs kit)' '(env (_ (env-vars (PLACE dock))))'
put bin/dune '(executable (name main) (preprocessor_deps note.txt (env_var WHO))' \
  ' (preprocess (per_module ((staged_pps kit.facts) staged) ((pps kit.facts) main fixed))))'
put bin/note.txt noted
put bin/staged.ml 'let all = [ [%tool ""]; [%option "--as-ppx"]; [%file "bin/note.txt"] ]'
put bin/main.ml 'let () = print_endline (String.concat " " ([%variable "WHO"] :: [%variable "PLACE"] :: Staged.all))'
put bin/fixed.ml ''
WHO=ann pannier run main
WHO=bob pannier run main

echo "-- a correction"
put bin/fixed.ml 'let _ = [%correct "let _ = 1"]'
echo 'module _ = Fixed' >>bin/main.ml
refused 'bin/fixed.ml' '+ let _ = 1' '--promote' -- pannier build
pannier build --promote
cat bin/fixed.ml
pannier build

echo "-- lint"
put lib/dune '(library (name tidy) (lint (action (run grep -qv TODO %{input-file}))))'
put lib/tidy.ml 'let a = 1'
pannier build @lint
put lib/tidy.ml '(* TODO *)'
refused 'grep ended' -- pannier build @lint

echo "-- no rewriter"
put lib/dune '(library (name tidy) (preprocess (pps kit.words)))'
refused 'lib/dune", line 1' 'not a ppx rewriter' -- pannier build
