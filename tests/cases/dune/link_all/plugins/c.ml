let () = printf "c "
