# The compiler and the run-time parser read formats alike. The digests are ocamlopt's.
pannier opt generate.ml -o generate
for flag in -strict-formats -no-strict-formats; do
  ./generate "$flag" >literals.ml
  pannier opt "$flag" literals.ml -o literals
  ./literals
done
