let () = Clock.Banner.print ()
