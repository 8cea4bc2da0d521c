module T = Hashtbl.Make (Key)

type t = int

let table = T.create 8
let compare = Int.compare
let number id = id
let () = print_endline "a pool"

let find key =
  if not (T.mem table key) then T.add table key (T.length table);
  T.find table key
