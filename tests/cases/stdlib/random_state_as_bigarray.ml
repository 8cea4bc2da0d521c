(* Libraries overwrite a state in place, by taking it for an array of four words. *)
let words : Random.State.t -> (int64, Bigarray.int64_elt, Bigarray.c_layout) Bigarray.Array1.t = Obj.magic

let () =
  let one = Random.State.make [| 1 |] and other = Random.State.make [| 2 |] in
  Bigarray.Array1.blit (words one) (words other);
  Printf.printf "%d %d %d\n" (Bigarray.Array1.dim (words one)) (Random.State.bits one) (Random.State.bits other)
