let () =
  print_endline Sys.argv.(1);
  Callback.register "sum" (fun text -> List.fold_right ( + ) (List.init (int_of_string text) Fun.id) 0);
  Callback.register "leave" (fun () -> at_exit (fun () -> print_string "at exit\n"))
