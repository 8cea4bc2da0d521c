put maker/pannier.toml '[library.base]' 'path = "lib"'
put maker/lib/util.ml '(* Not this text. *)' '' 'let n = 1'
(cd maker && pannier pack base -o ../base.pack >/dev/null)
put pannier.toml '[dependencies]' 'base.path = "base.pack"' '[library.lib]' 'libraries = ["base"]'
put lib/util.ml 'let wrong : string = Base.Util.n'
refused "line 1" "let wrong" -- pannier check
