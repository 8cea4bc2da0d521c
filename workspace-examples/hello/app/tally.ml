module Counts = Map.Make (String)

let add counts word = Counts.update word (fun count -> Some (Option.value count ~default:0 + 1)) counts

let most_frequent ~limit words =
  List.fold_left add Counts.empty words
  |> Counts.bindings
  |> List.stable_sort (fun (_, a) (_, b) -> Int.compare b a)
  |> List.filteri (fun rank _ -> rank < limit)
