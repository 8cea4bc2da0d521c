val step : Tree.t -> Tree.t
