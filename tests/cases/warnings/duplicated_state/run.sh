put pannier.toml '[library.table]' 'parameters = ["Key"]' '[library.pure]' 'parameters = ["Key"]' \
  '[library.index]' 'parameters = ["Key"]' 'libraries = ["table"]' '[executable.app]' 'libraries = ["index", "pure"]'
for library in table pure index; do put $library/key.mli 'type t'; done
put table/rows.ml 'let all : (Key.t, int) Hashtbl.t = Hashtbl.create 8'
put pure/id.ml 'let id (key : Key.t) = key'
put index/search.ml 'module Copy = Key' 'module Own = Table (Copy)'
put app/other.ml 'module Key = struct type t = int end' 'module Own = Table (Key)'

warnings() {
  put app/main.ml "${@:2}"
  echo "$1: $(pannier build 2>&1 | grep -c '^Warning 100 \[duplicated-pack-state\]: The pack Table ' || true)"
}
warnings "other arguments" 'module A = Table (Int)' 'module B = Table (Char)' 'module C = Index (String)'
warnings "no state" 'module A = Pure (Int)' 'module B = Pure (Int)'
warnings "twice" 'module A = Table (Int)' 'module B = Table (Int)'
warnings "twice, from the cache" 'module A = Table (Int)' 'module B = Table (Int)'
warnings "in two files" 'module A = Table (Other.Key)'
warnings "forwarded" 'module A = Table (Int)' 'module B = Index (Int)'
refused "as a parameter" search.ml rows.ml -- pannier build --deny-warnings
