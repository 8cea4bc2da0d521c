# A family survives a .pack, and `diff` tells each kind of change to it.
put maker/pannier.toml '[workspace]' 'version = "1.4.2"' '[library.intern]' 'parameters = ["Key : Hashtbl.HashedType"]' \
  '[library.text]' 'libraries = ["Words = intern(String)"]' '[library.index]' 'parameters = ["Key : Hashtbl.HashedType"]' 'libraries = ["text", "intern(Key)"]'
put maker/intern/pool.ml 'let count = ref 0' 'let next (_ : Key.t) = incr count; !count'
put maker/text/text.ml 'module Shown = Shown' 'let word = Words.Pool.next'
put maker/text/shown.ml 'type t = A | B' 'let x = 1'
put maker/text/hidden.ml 'let y = 1'
put maker/index/table.ml 'let add key = Intern.Pool.next key + Text.word "a"'
(cd maker && pannier pack index -o ../index.pack) >&2
put user/pannier.toml '[dependencies]' 'index = { path = "../index.pack" }' '[executable.app]' 'libraries = ["index(String)", "text"]'
put user/app/main.ml 'let () = Printf.printf "%d\n" (Index.Table.add "b")'
(cd user && PANNIER_CACHE_DIR=$PWD/.cache step used)

cd maker
verdict() { echo "- $1" && { pannier diff ../index.pack || echo "exit $?"; }; }
put text/hidden.ml 'let z = 2'
verdict "a hidden member changes"
put index/more.ml 'let z = 2'
verdict "a new member"
put text/shown.ml 'type t = A | B | C' 'let x = "one"'
sed -i '$d' pannier.toml && sed -i '$d' pannier.toml
printf '%s\n' 'parameters = ["Key : sig include Hashtbl.HashedType with type t = int val show : t -> string end"]' 'libraries = ["text", "intern(Key)"]' >>pannier.toml
rm index/table.ml
verdict "five breaks"
refused "damaged" -- pannier diff pannier.toml
