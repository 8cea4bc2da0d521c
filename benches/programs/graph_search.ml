(* Dijkstra's algorithm and breadth-first search over persistent maps and sets. *)

module Nodes = Set.Make (Int)
module By_node = Map.Make (Int)

module Frontier = Set.Make (struct
  type t = int * int

  let compare (d1, n1) (d2, n2) = if d1 <> d2 then Int.compare d1 d2 else Int.compare n1 n2
end)

let size = 50_000

let graph =
  let edges node = List.init 5 (fun k -> (((node * ((2 * k) + 3)) + k + 1) mod size, 1 + ((node + (k * k)) mod 17))) in
  Seq.init size (fun node -> (node, edges node)) |> By_node.of_seq

let shortest_paths source =
  let rec search frontier distances =
    match Frontier.min_elt_opt frontier with
    | None -> distances
    | Some ((distance, node) as nearest) ->
        let relax (frontier, distances) (next, cost) =
          match By_node.find_opt next distances with
          | Some known when known <= distance + cost -> (frontier, distances)
          | known ->
              let frontier = Option.fold known ~none:frontier ~some:(fun d -> Frontier.remove (d, next) frontier) in
              (Frontier.add (distance + cost, next) frontier, By_node.add next (distance + cost) distances)
        in
        let frontier, distances =
          List.fold_left relax (Frontier.remove nearest frontier, distances) (By_node.find node graph)
        in
        search frontier distances
  in
  search (Frontier.singleton (0, source)) (By_node.singleton source 0)

let rec levels seen level =
  if Nodes.is_empty level then 0
  else
    let add_neighbours node set = List.fold_left (fun set (next, _) -> Nodes.add next set) set (By_node.find node graph) in
    let seen = Nodes.union seen level in
    1 + levels seen (Nodes.diff (Nodes.fold add_neighbours level Nodes.empty) seen)

let () =
  List.iter
    (fun source ->
      let total = By_node.fold (fun _ -> ( + )) (shortest_paths source) 0 in
      Printf.printf "%d %d\n" total (levels Nodes.empty (Nodes.singleton source)))
    [ 0; 1234; 49_999 ]
