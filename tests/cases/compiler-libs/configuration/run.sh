pannier opt -vnum
pannier opt -config-var ext_obj
refused ext_obj -- pannier opt -config-var ext_ob
where=$(pannier opt -where)
[[ $(pannier opt -config-var standard_library) == "$where" ]]
pannier opt -config | grep -qxF "standard_library: $where"
cat "$where/VERSION"

put stub.c '#include <caml/mlvalues.h>' 'value one(value unit) { return Val_int(1); }'
cc -I "$where" -c stub.c

# The library has the same entries, and a Makefile may name its folder in full.
put show.ml 'let () = Config.print_config stdout'
pannier opt -I "$where" -I "$where/compiler-libs" "$where/compiler-libs/ocamlcommon.cmxa" show.ml -o show
diff <(./show | grep -v ^standard_library) <(pannier opt -config | grep -v ^standard_library)
