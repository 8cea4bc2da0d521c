# Rules feed each other, make folders, see only their inputs, and are refused where they cannot be right.
put pannier.toml '[executable.app]' \
  '[rule.split]' 'command = "mkdir parts; for w in $(cat words.txt); do echo $w > parts/$w; done"' \
  'inputs = ["words.txt"]' 'outputs = ["parts/"]' \
  '[rule.join]' "command = 'echo let it = {\|\$(cat parts/*) \$(ls)\|}'" 'inputs = ["parts"]' 'stdout = "app/words.ml"'
put words.txt b a
put app/main.ml 'let () = print_endline Words.it'
pannier run
put words.txt c
pannier run
ls app
put app/words.ml ''
refused 'pannier.toml", line 9' 'there is a source of that name' -- pannier build
rm app/words.ml
sed -i 's|inputs = \["words.txt"\]|inputs = ["app/words.ml"]|' pannier.toml
refused 'dependency cycle' split join -- pannier build
put pannier.toml '[rule.idle]' 'command = ["true"]' 'outputs = ["made"]'
refused 'did not make the file made' -- pannier build made
put pannier.toml '[rule.out]' 'command = ["true"]' 'outputs = ["../made"]'
refused 'is not inside' -- pannier build
