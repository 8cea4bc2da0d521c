let () = printf "a "
