# A manifest uses the rewriters of a dune project. Their results are shared, and travel in a .pack file.
export PANNIER_CACHE_DIR=$PWD/.cache
ran() { pannier build --explain 2>&1 | grep -E '^(Expand |[a-z]+/)' | grep -v 'kit/' | cut -d: -f1 | LC_ALL=C sort | xargs; }
put one/pannier.toml '[dependencies]' 'kit = { path = "../kit" }' \
  '[library.sign]' 'preprocess = ["kit.facts", "-bold"]' 'preprocess-inputs = ["motto.txt"]' \
  '[executable.app]' 'libraries = ["sign"]'
put one/motto.txt 'mind the gap'
put one/sign/text.mli 'val all : string list'
put one/sign/text.ml 'let all = [ [%loud "stop"]; [%file "motto.txt"]; [%option "-bold"]; [%option "library-name"]; [%variable "SECRET"] ]'
put one/sign/scan.mll 'rule word = parse _ { [%loud "lexed"] }'
put one/app/main.ml 'let () = List.iter print_endline (Sign.Scan.word (Lexing.from_string "x") :: Sign.Text.all)'
cp -r one two
cd one
SECRET=hunter2 pannier run
pannier inspect expanded sign/text.ml | tr -d ' \n' | grep -c 'Words.loud"stop"'
echo "-- another checkout: [$(cd ../two && ran)]"
put motto.txt 'mind the step'
echo "-- an input changes: [$(ran)]"
echo 'let () = ignore (Sys.opaque_identity 1)' >>../kit/facts/facts.ml
echo "-- the rewriter changes, and not what it writes: [$(ran)]"
pannier pack sign -o ../sign.pack >&2

echo "-- errors are in the source"
put sign/more.ml '' 'let a = [%file "pannier.toml"]'
refused 'sign/more.ml", line 2, characters 8-30' 'pannier.toml is out of sight' -- pannier build
put sign/more.ml '' '' 'let a = 1 + [%option "x"]'
refused 'sign/more.ml", line 3, characters 12-25' -- pannier build
put sign/more.ml 'let a = (1 +' 'let b = 2'
refused 'sign/more.ml", line 3' 'expected' -- pannier build
printf '\xef\xbb\xbflet a = [%%loud "caf\xe9"]\r\n' >sign/more.ml
pannier build
rm sign/more.ml
sed -i 's/"kit.facts"/"kit.words"/' pannier.toml
refused 'pannier.toml", line 4' 'ppx.driver' -- pannier build

echo "-- the .pack file needs no rewriter"
cd ..
rm -r kit .cache
put three/pannier.toml '[dependencies]' 'sign = { path = "../sign.pack" }' '[executable.app]' 'libraries = ["sign"]'
put three/app/main.ml 'let () = print_endline (String.concat " " Sign.Text.all)'
cd three
pannier run
