let () = incr B.count; printf "d "
