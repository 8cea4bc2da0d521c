(** The fewest closed intervals that cover the same points as these, in order. *)
let of_list intervals =
  let add merged (low, high) =
    match merged with
    | (first, last) :: rest when Bound.compare low last <= 0 ->
        (first, if Bound.compare high last > 0 then high else last) :: rest
    | _ -> (low, high) :: merged
  in
  List.sort (fun (a, _) (b, _) -> Bound.compare a b) intervals |> List.fold_left add [] |> List.rev
