# Line ends change no verdict.
put dune-project '(lang dune 3.22)'
printf '; A comment.\r(rule (alias runtest) (action (progn)))\r(cram (shell bash) (setup_scripts setup.sh))' > dune
put setup.sh 'word=set'
printf '  $ echo $word\r\n  set\n  $ false | true\r\n  [1]' > mixed.t
pannier test 2>&1 | tail -1
