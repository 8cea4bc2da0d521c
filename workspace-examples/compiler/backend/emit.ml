(** The assembly of a function called [name] that computes [expr]. *)
let assembly name expr =
  match Arch.scratch with
  | [] -> Error "the target has no registers"
  | first :: free -> (
      match Select.into first free expr with
      | body -> Ok (String.concat "\n  " (((name ^ ":") :: body) @ [ Arch.move Arch.result first; "ret" ]))
      | exception Select.Too_deep -> Error "the expression needs more registers than the target has")
