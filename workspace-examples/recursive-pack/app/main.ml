open Config

let server entries = Table.of_list [ ("server", Table (Table.of_list entries)) ]
let defaults = server [ ("name", Text "shop"); ("port", Int 80) ]
let () = print_endline (Table.to_string (Table.merge defaults (server [ ("port", Int 8080) ])))
