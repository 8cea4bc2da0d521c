(** The best path between every two nodes, found by allowing one more stopover at a time. *)
let best size edges =
  let best = Matrix.of_edges size edges in
  for via = 0 to size - 1 do
    for a = 0 to size - 1 do
      for b = 0 to size - 1 do
        best.(a).(b) <- Weight.either best.(a).(b) (Weight.follow best.(a).(via) best.(via).(b))
      done
    done
  done;
  best
