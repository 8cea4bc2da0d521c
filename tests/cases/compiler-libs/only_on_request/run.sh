put script.ml 'let _ = Location.none'
refused Location -- pannier run script.ml
refused Location -- pannier opt -c script.ml

# A program's own modules hide the library's, which go on using one another.
put pannier.toml '[executable.app]' 'path = "."' 'libraries = ["compiler-libs.common"]'
rm script.ml
put location.ml 'let none = "own"'
put main.ml 'let () = print_endline (Location.none ^ " " ^ !Ast_helper.default_loc.loc_start.pos_fname)'
pannier run

put main.ml 'let _ = Toploop.execute_phrase'
refused Toploop -- pannier build
put pannier.toml '[executable.app]' 'path = "."' 'libraries = ["compiler-libs.toplevel"]'
put main.ml 'let () = try Toploop.loop Format.std_formatter with Failure why -> print_endline why'
pannier run
