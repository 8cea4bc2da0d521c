type t = Int of int | Text of string | Table of Table.t

let merge old fresh = match (old, fresh) with Table a, Table b -> Table (Table.merge a b) | _ -> fresh

let to_string = function
  | Int n -> string_of_int n
  | Text text -> Printf.sprintf "%S" text
  | Table table -> Table.to_string table
