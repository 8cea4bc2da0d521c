let print () = Printf.printf "%d %s\n" (List.length !Store.entries) Unit_name.(show one)
