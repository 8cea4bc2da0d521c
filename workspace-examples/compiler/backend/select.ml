open Front.Expr

exception Too_deep

(** The instructions that leave [expr] in [target], overwriting only the [free] registers. *)
let rec into target free = function
  | Number n -> [ Arch.constant target n ]
  | Argument -> [ Arch.move target Arch.argument ]
  | Binary (operator, left, Argument) -> into target free left @ [ Arch.operate operator target Arch.argument ]
  | Binary (operator, left, right) -> (
      match free with
      | other :: rest -> into target free left @ into other rest right @ [ Arch.operate operator target other ]
      | [] -> raise Too_deep)
