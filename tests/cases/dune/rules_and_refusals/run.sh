export RUNS=$PWD/runs
fails() { if "$@" 2>&1; then exit 1; fi; }
fails pannier build | grep -c "no library ppx_deriving"
pannier run main
echo "(* changed *)" >> bin/main.ml
pannier run main > /dev/null
wc -l < runs
MARK=! pannier run main | grep "a b"
fails pannier build derived | grep -c "no library ppx_deriving"
sed -i "s/(run sort)/(run sort --no-such-flag)/" bin/dune
fails pannier build main | grep -c "This rule failed. sort ended"
echo "(library (name x) (librarys y))" > derived/dune
fails pannier build | grep -c "Did you mean libraries"
