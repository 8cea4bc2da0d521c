# As dune opens a library's aliases last, a sibling hides a member of a module that -open opens.
put dune-project '(lang dune 3.0)'
put base/dune '(library (name base))'
put base/util.ml 'let who = "base"'
put base/extra.ml 'let who = "extra"'
put lib/dune '(library (name lib) (libraries base) (flags :standard -open Base) (wrapped (transition "Use Lib.")))'
put lib/util.ml 'let who = "sibling"'
put lib/user.ml 'let name () = __FUNCTION__' \
  'let all = [ Util.who; Extra.who; Base.(Util.who); __MODULE__; name () ]'
put bin/dune '(executable (name main) (libraries lib))'
put bin/main.ml 'let () = List.iter print_endline (__MODULE__ :: Lib.User.all)'
pannier run
put bin/main.ml 'let () = List.iter print_endline User.all'
refused deprecated 'Use Lib.' -- pannier build

# For the same reason, -open means a library even where a sibling has its name.
put lib/base.ml 'let who = "the sibling Base, after " ^ Util.who'
put lib/user.ml 'let all = [ Extra.who; Base.who ]'
put bin/main.ml 'let () = List.iter print_endline Lib.User.all'
pannier run
