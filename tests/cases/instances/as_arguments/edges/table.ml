module M = Map.Make (A)

let all : B.t M.t ref = ref M.empty
let add a b = all := M.add a b !all
let name text = Names.Pool.find text
