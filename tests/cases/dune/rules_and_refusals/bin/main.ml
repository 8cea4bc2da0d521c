let () = List.iter print_endline [ "NAME"; Words.all; Sum.text; Choice.text; Hidden.Shown.text ]
