module Keys = Map.Make (String)

type t = Value.t Keys.t

let of_list = Keys.of_list
let merge = Keys.union (fun _ old fresh -> Some (Value.merge old fresh))

let to_string table =
  let entry (key, value) = key ^ " = " ^ Value.to_string value in
  "{ " ^ String.concat ", " (List.map entry (Keys.bindings table)) ^ " }"
