# Each of these clauses tests three of forty booleans, so a decision tree for them would be exponential.
{
  echo 'let f = function'
  for clause in $(seq 0 119); do
    row=()
    for column in $(seq 0 39); do row[column]=_; done
    for column in $((clause % 40)) $(((5 * clause + 1) % 40)) $(((11 * clause + 2) % 40)); do
      if (((7 * clause + column) % 3)); then row[column]=true; else row[column]=false; fi
    done
    (IFS=, && echo "  | ${row[*]} -> $clause")
  done
  echo '  | _ -> -1'
} >wide.ml
sed -i '1i [@@@warning "-a"]' wide.ml
lines=$(pannier inspect ir wide.ml --after lower | wc -l)
((lines > 360 && lines < 20000)) && echo "linear"

# More parameters than a closure can take.
names=$(printf 'a%d ' $(seq 300))
put many.ml "let f $names = a1 + a150 + a300" \
  "let () = Printf.printf \"%d %d\n\" (f $(seq -s ' ' 300)) (Sys.opaque_identity f $(seq -s ' ' 300))"
pannier run many.ml

# A member that uses more siblings than that.
put pannier.toml '[library.lib]' 'parameters = ["P"]' '[executable.app]' 'libraries = ["lib"]'
put lib/p.mli 'val n : int'
for member in $(seq 130); do put "lib/m$member.ml" "let get () = P.n * $member"; done
put lib/total.ml "let sum = 0 $(printf '+ M%d.get () ' $(seq 130))"
put app/main.ml 'module L = Lib (struct let n = 2 end)' 'let () = Printf.printf "%d\n" L.Total.sum'
pannier run
