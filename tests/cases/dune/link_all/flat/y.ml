let () = printf "y "
