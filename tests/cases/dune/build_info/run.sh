# Each program finds its package's version, and those of its libraries, in the module that a library leaves open.
put dune-project '(lang dune 3.0)' '(version 2.0)' '(package (name large))'
put facts/dune-project '(lang dune 3.0)' '(package (name facts))'
put facts/dune '(library (public_name facts) (modules_without_implementation data)' \
  ' (special_builtin_support (build_info (data_module data) (api_version 1))))'
put facts/data.mli 'val version : string option' 'val statically_linked_libraries : (string * string option) list'
put facts/facts.ml 'let show (name, version) = Printf.printf "%s %s\n" name (Option.value version ~default:"unknown")' \
  'let print () = List.iter show (("program", Data.version) :: List.sort compare Data.statically_linked_libraries)'
put tool/dune-project '(lang dune 3.0)' '(version 0.3)' '(package (name tool))'
put tool/dune '(library (public_name tool) (modules tool) (libraries facts))' '(executable (name small) (modules small) (libraries facts))'
put tool/tool.ml 'let about = Facts.print'
put tool/small.ml 'let () = Facts.print ()'
put dune '(executable (public_name large) (libraries tool))'
put large.ml 'let () = Tool.about ()'
pannier build
pannier run large
pannier run small
