put pannier.toml '[test.t]' 'data = ["d"]'
put t/main.ml 'let () = assert (In_channel.(with_open_bin "d/.conf" input_all) = "good\n")'
put t/d/.conf good
ln -s nowhere 't/d/.#lock'
pannier test >/dev/null
put t/d/.conf bad
pannier test >/dev/null || echo "run again"
