module Hours = Intervals (Int)

let () =
  Hours.Union.of_list [ (13, 15); (9, 11); (14, 17); (10, 12) ]
  |> List.iter (fun (from, until) -> Printf.printf "busy from %d to %d\n" from until)
