type t = int [@@deriving show]
