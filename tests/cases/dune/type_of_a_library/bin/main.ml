(* `module type of` keeps the equalities of a sibling, which dune reaches through an alias, and of no other unit. *)
module Mock : module type of Clock = struct
  type t = string

  let now = "noon"
end

let () = print_endline (Obj.magic Mock.now)
