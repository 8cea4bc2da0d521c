let () =
  let matches pattern text = Str.string_match (Str.regexp_case_fold pattern) text 0 in
  List.iter
    (fun (pattern, text) -> Printf.printf "%S %S %b\n" pattern text (matches pattern text))
    [ ("caf\233", "CAF\201"); ("[\224-\229]", "\196"); ("\215", "\247"); ("\223", "\255"); ("[^\233]", "\201"); ("@", "`") ]
