let () = printf "x "
