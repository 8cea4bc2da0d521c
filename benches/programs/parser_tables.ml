(* Builds the LR(1) automaton of an expression grammar, as a parser generator does: sets, maps and a table of states. *)

type symbol = Terminal of int | Rule of int

module Terminals = Set.Make (Int)

module Items = Map.Make (struct
  type t = int * int

  let compare = compare
end)

module Symbols = Map.Make (struct
  type t = symbol

  let compare = compare
end)

let levels = 22
let brackets = 8

let productions =
  let level k = [ (k, [| Rule k; Terminal k; Rule (k + 1) |]); (k, [| Rule (k + 1) |]) ] in
  let bracket k = (levels, [| Terminal (100 + k); Rule 0; Terminal (200 + k) |]) in
  let atoms = (levels, [| Terminal 99 |]) :: List.init brackets bracket in
  Array.of_list (((-1, [| Rule 0 |]) :: List.concat (List.init levels level)) @ atoms)

let alternatives =
  Array.init (levels + 1) (fun rule -> List.filter (fun p -> fst productions.(p) = rule) (List.init (Array.length productions) Fun.id))

let next (production, dot) =
  let body = snd productions.(production) in
  if dot < Array.length body then Some body.(dot) else None

let rec close item lookahead items =
  let known = Option.value (Items.find_opt item items) ~default:Terminals.empty in
  if Terminals.subset lookahead known then items
  else
    let items = Items.add item (Terminals.union known lookahead) items in
    match next item with
    | Some (Rule rule) ->
        let follows = match next (fst item, snd item + 1) with Some (Terminal t) -> Terminals.singleton t | _ -> lookahead in
        List.fold_left (fun items production -> close (production, 0) follows items) items alternatives.(rule)
    | _ -> items

let successors kernel =
  let advance ((production, dot) as item) lookahead by_symbol =
    let add kernel = Some (Items.add (production, dot + 1) lookahead (Option.value kernel ~default:Items.empty)) in
    Option.fold (next item) ~none:by_symbol ~some:(fun symbol -> Symbols.update symbol add by_symbol)
  in
  Items.fold advance (Items.fold close kernel Items.empty) Symbols.empty

let automaton () =
  let states = Hashtbl.create 64 and pending = Queue.create () and edges = ref 0 in
  let visit kernel =
    let key = List.map (fun (item, lookahead) -> (item, Terminals.elements lookahead)) (Items.bindings kernel) in
    if not (Hashtbl.mem states key) then (Hashtbl.add states key (Hashtbl.length states); Queue.add kernel pending)
  in
  visit (Items.singleton (0, 0) (Terminals.singleton 98));
  while not (Queue.is_empty pending) do
    Symbols.iter (fun _ kernel -> incr edges; visit kernel) (successors (Queue.pop pending))
  done;
  (Hashtbl.length states, !edges)

let () = List.init 8 (fun _ -> automaton ()) |> List.iter (fun (states, edges) -> Printf.printf "%d states, %d edges\n" states edges)
