# A stand-in for ctypes knows constants and functions on integers, and writes the same kinds of file.
put dune-project '(lang dune 3.8)' '(using ctypes 0.3)' '(package (name ctypes))'
put ctypes/dune '(library (public_name ctypes) (modules))' \
  '(library (name stubs) (public_name ctypes.stubs) (wrapped false) (modules cstubs cstubs_structs))'
put ctypes/cstubs_structs.ml 'module type T = sig val constant : string -> int end' \
  'module type F = functor (_ : T) -> sig end' \
  'let write_c out (module B : F) =' \
  '  Format.fprintf out "#include <stdio.h>\nint main(void) { puts(\"let constant = function\");\n";' \
  '  let module _ = B (struct let constant name = Format.fprintf out "printf(\"| \\\"%s\\\" -> %%d\\n\", %s);\n" name name; 0 end) in' \
  '  Format.fprintf out "return 0; }@."'
put ctypes/cstubs.ml 'module type T = sig val foreign : string -> int -> int end' 'module type F = functor (_ : T) -> sig end' \
  'let sequential = "" and unlocked = "_unlocked" and ignore_errno = ()' \
  'let each (module B : F) f = let module _ = B (struct let foreign name = f name; Fun.id end) in ()' \
  'let write_c ~concurrency ~errno:() out ~prefix b = Format.fprintf out "#include <caml/mlvalues.h>\n";' \
  '  each b (fun f -> Format.fprintf out "value %s%s_%s(value n) { return Val_int(%s(Int_val(n))); }@." prefix concurrency f f)' \
  'let write_ml ~concurrency ~errno:() out ~prefix b =' \
  '  each b (fun f -> Format.fprintf out "external %s : int -> int = \"%s%s_%s\"\n" f prefix concurrency f);' \
  '  Format.fprintf out "let foreign = function"; each b (fun f -> Format.fprintf out " | %S -> %s@." f f)'
put lib/dune '(library (name gears) (ctypes (external_library_name lib-gears) (deps gears.h)' \
  ' (build_flags_resolver (vendored (c_flags :standard -I. -DTEETH=12))) (headers (include "stdlib.h" "gears.h"))' \
  ' (type_description (instance Types'\'') (functor Type_description))' \
  ' (function_description (concurrency unlocked) (instance Functions) (functor Function_description))' \
  ' (generated_entry_point C)))'
put lib/gears.h '#define RATIO (TEETH / 4)'
put lib/type_description.ml 'module Types (F : sig val constant : string -> int end) = struct let ratio = F.constant "RATIO" end'
put lib/function_description.ml 'module Functions (F : sig val foreign : string -> int -> int end) = struct' \
  '  let abs = F.foreign "abs" let turn n = abs n * Types_generated.ratio end'
put bin/dune '(executable (name main) (libraries gears))'
put bin/main.ml 'let () = Printf.printf "%d %d\n" Gears.C.Types'\''.ratio (Gears.C.Functions.turn (-5))'
pannier run
put lib/gears.h '#define RATIO (TEETH / 2)'
pannier run
sed -i 's/unlocked/whenever/' lib/dune
refused 'lib/dune", line 4' 'lwt_jobs' -- pannier build
