(* The failure of what needs a type checker or an evaluator inside a program. *)

let fail what = failwith (what ^ " is unsupported by pannier, whose compiler-libs has no type checker and no toplevel")
