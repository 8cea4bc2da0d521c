# `<` and `^` are names like any other, and stand for nothing unless `deps` gives them.
put dune-project '(lang dune 3.0)'
touch first second third
put dune '(rule (deps first (:< second) (:^ third)) (action (with-stdout-to said (echo "%{<}, %{^}\n"))))' \
  '(rule (alias show) (action (cat said)))' '(rule (alias unnamed) (deps first) (action (echo %{<})))'
pannier build @show 2>&1 | grep second
refused '%{<}' -- pannier build @unnamed
