(* Pipelines that filter, map and sort lists, arrays and sequences of records. *)

type order = { customer : string; quantity : int; price : float }

let orders =
  let random = Random.State.make [| 7 |] in
  List.init 100_000 (fun _ ->
      let customer = "c" ^ string_of_int (Random.State.int random 5000) in
      let quantity = Random.State.int random 1000 in
      { customer; quantity; price = Random.State.float random 100. })

let by key compare a b = compare (key a) (key b)
let checksum = List.fold_left (fun sum n -> ((sum * 31) + n) land 0xffffff) 0

let () =
  for round = 1 to 4 do
    let kept = List.filter (fun order -> order.quantity mod 7 <> round) orders in
    let by_price = kept |> List.sort (by (fun order -> order.price) Float.compare) |> List.map (fun order -> order.quantity) in
    let distinct = kept |> List.map (fun order -> (order.customer, order.quantity / 100)) |> List.sort_uniq compare in
    let quantities = Array.of_list by_price in
    Array.sort Int.compare quantities;
    let by_customer = Array.of_list kept in
    Array.stable_sort (by (fun order -> order.customer) String.compare) by_customer;
    let revenue =
      Array.to_seq by_customer
      |> Seq.filter (fun order -> order.quantity > 10)
      |> Seq.map (fun order -> float order.quantity *. order.price)
      |> Seq.fold_left ( +. ) 0.
    in
    Printf.printf "%d %d %d %.2f\n" (checksum by_price) (List.length distinct) quantities.(5000) revenue
  done
