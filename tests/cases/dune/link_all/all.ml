let () = printf "all\n"
