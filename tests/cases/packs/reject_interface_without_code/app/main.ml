let () = print_int Lib.Config.port
