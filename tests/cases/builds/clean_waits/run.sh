# `clean` lets a running build end.
put pannier.toml '[rule.slow]' 'command = "touch $MARKS/started; sleep 1; touch $MARKS/ended"' 'stdout = "made"'
MARKS=$PWD pannier build made &
until [[ -e started ]]; do sleep 0.05; done
pannier clean
ls ended
wait $!
[[ ! -e _pannier/dev ]]
