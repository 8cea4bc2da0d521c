export RUNS=$PWD/runs
fails() { if "$@" 2>&1; then exit 1; fi; }
pannier build 2>&1 | grep -c "derived is skipped"
pannier run
echo "(* changed *)" >> bin/main.ml
pannier run > /dev/null
wc -l < runs
MARK=! pannier run | grep "a b"
fails pannier build derived | grep -c "ppx rewriters are unsupported"
echo "let _ = Hidden.Secret.text" >> bin/main.ml
fails pannier build main | grep -c "Unbound module Hidden.Secret"
sed -i "s/(run sort)/(run sort --no-such-flag)/" bin/dune
fails pannier build main | grep -c "This rule failed. sort ended"
echo "(library (name x) (librarys y))" > derived/dune
fails pannier build | grep -c "Did you mean libraries"
