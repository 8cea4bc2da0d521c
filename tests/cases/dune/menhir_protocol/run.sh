# A stand-in for Menhir takes each grammar for OCaml, and makes the interface of its parser from the compiler's reply.
put tools/menhir '#!/bin/bash' 'echo "$*" >> "$LOG"' \
  'for word; do [[ $word != *.mly ]] || grammars+=" $word"; [[ $last != --base ]] || base=$word; flag=$last; last=$word; done' \
  'text() { for file in $grammars; do echo "# 1 \"$file\""; cat "$file"; done; }' \
  'case $flag in --infer-write-query) text > "$last"; exit;; --infer-read-reply) cp "$last" "$base.mli";; *) : > "$base.mli";; esac' \
  'text > "$base.ml"'
chmod +x tools/menhir
export PATH=$PWD/tools:$PATH LOG=$PWD/log
calls() { sed 's|src/\(.pannier/\)\+||g' log; : > log; }
put dune-project '(lang dune 3.0)' '(using menhir 2.1)'
put dune '(env (_ (menhir_flags --table)))'
put src/dune '(library (name front))' '(menhir (modules tokens rules) (merge_into parser) (flags :standard -v))'
put src/ast.ml 'type t = Number of int' 'let first = Number 1'
put src/tokens.mly 'let token = Ast.first'
put src/rules.mly 'let parse () = [ token ]'
put src/reader.ml 'let read () = Parser.parse ()'
put bin/dune '(executable (name main) (libraries front))'
put bin/main.ml 'let () = print_int (List.length (Front.Reader.read ())); print_newline ()'
pannier run
calls
cat _pannier/dev/_build/src/parser.mli
echo "-- a body changes no type"
sed -i 's/Number 1/Number 2/' src/ast.ml
pannier build
calls
echo "-- a type changes"
put src/ast.ml 'let first = "one"'
pannier build
calls
cat _pannier/dev/_build/src/parser.mli
put src/rules.mly '' 'let parse () = token + 1'
refused 'src/rules.mly", line 2' -- pannier build
echo "-- in the implementation of a virtual library, with its flags and its siblings"
mkdir other && cd other
put dune-project '(lang dune 3.0)' '(using menhir 2.1)'
put dune-workspace '(lang dune 3.0)'
put v/dune '(library (name v) (virtual_modules v))'
put v/v.mli 'val text : string'
put i/dune '(library (name i) (implements v) (flags :standard -open Printf))' '(menhir (modules parser))'
put i/word.ml 'let first = sprintf "%s" "parsed"'
put i/parser.mly 'let parse () = sprintf "%s!" Word.first'
put i/v.ml 'let text = Parser.parse ()'
put dune '(executable (name main) (libraries i))'
put main.ml 'let () = print_endline V.text'
pannier run
cd .. && rm -r other
echo "-- in a manifest"
: > log
rm -r dune-project dune src/dune src/tokens.mly src/rules.mly
put src/parser.mly 'let parse () = [ Ast.first; Ast.first ]'
put pannier.toml '[library.front]' 'path = "src"' 'menhir = ["--table"]' '[executable.bin]' 'libraries = ["front"]'
pannier run
calls
put src/parser.mly '' '' 'let parse () = Ast.first + 1'
refused 'src/parser.mly", line 3' -- pannier build
