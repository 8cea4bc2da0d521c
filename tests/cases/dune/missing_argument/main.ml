let () = print_int Lib.n
