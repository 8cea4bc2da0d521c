let count = ref 0
let () = printf "b "
