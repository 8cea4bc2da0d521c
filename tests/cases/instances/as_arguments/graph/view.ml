module Pool = Ids.Pool
module Four = Make (struct let n = 2 end)

let add key =
  Edges.Table.add (Pool.find key) Four.twice;
  Show.id (Pool.find key) ^ string_of_int (Edges.Table.M.cardinal !Edges.Table.all)
