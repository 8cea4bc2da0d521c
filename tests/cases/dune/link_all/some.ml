let () = printf "some %d\n" !Plugins.B.count
