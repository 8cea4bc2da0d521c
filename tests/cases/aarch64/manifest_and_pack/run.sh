target=$PANNIER_TARGET
unset PANNIER_TARGET
export PANNIER_CACHE_DIR=$PWD/cache
put maker/pannier.toml '[library.shapes]'
put maker/shapes/square.ml 'let area side = side * side'
(cd maker && pannier pack shapes -o ../shapes.pack >/dev/null)

put user/pannier.toml '[dependencies]' 'shapes = { path = "../shapes.pack" }' '[executable.app]' 'libraries = ["shapes"]' \
  '[executable.gen]' 'libraries = ["shapes"]' '[rule.table]' 'command = ["gen"]' 'stdout = "app/table.ml"' \
  '[test.check]' 'libraries = ["shapes"]' 'data = []'
put user/gen/main.ml 'let () = Printf.printf "let nine = %d" (Shapes.Square.area 3)'
put user/app/main.ml 'let () = Printf.printf "%d\n" (Shapes.Square.area Table.nine)'
put user/check/main.ml 'let () = assert (Shapes.Square.area 2 = 4)'
cd user
pannier run --target "$target"
$PANNIER_RUNNER "_pannier/$target/dev/app"
pannier test --target "$target"
pannier test --target "$target"
echo "checked again for the host: [$(pannier check --explain)]"
pannier run

PANNIER_RUNNER='' refused PANNIER_RUNNER qemu-aarch64 -- pannier run --target "$target"
PATH=$(dirname "$(command -v pannier)") refused gcc-aarch64-linux-gnu -- pannier build --target "$target" --release check
