put pannier.toml '[library.plain]' '[library.user]' 'libraries = ["plain"]' '[library.pack]' 'parameters = ["Clock"]' \
  '[test.inside]' 'libraries = ["user"]' 'internals = ["plain", "pack"]' '[test.outside]' 'libraries = ["pack"]'
put plain/count.ml 'let value = ref 0'
put plain/plain.ml 'let bump () = incr Count.value'
put user/work.ml 'let run () = Plain.bump ()'
put pack/clock.mli 'val now : unit -> int'
put pack/hidden.ml 'let later () = Clock.now () + 1'
put pack/pack.mli ''
put inside/main.ml 'module Mocked = Pack (struct let now () = 41 end)' \
  'let () = User.Work.run (); Printf.printf "%d %d\n" !Plain.Count.value (Mocked.Hidden.later ())'
put outside/main.ml 'module Mocked = Pack (struct let now () = 41 end)' 'let _ = Mocked.Hidden.later'
pannier run inside
refused Hidden -- pannier test outside
