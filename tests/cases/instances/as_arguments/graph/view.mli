module Pool = Ids.Pool

val add : Key.t -> string
