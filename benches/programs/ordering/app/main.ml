(* Quicksort and a binary heap, as a functor pack that is applied to floats and to integers. *)

module Floats = Ordered (struct type t = float let less (a : t) b = a < b end)
module Ints = Ordered (struct type t = int let less (a : t) b = a < b end)

let () =
  let n = 20_000 in
  for round = 1 to 100 do
    let ints = Array.init n (fun i -> (i + round) * 7919 mod 100_003) in
    let floats = Array.map float ints in
    let of_ints = Ints.Heap.create n 0 and of_floats = Floats.Heap.create n 0. in
    Array.iter (Ints.Heap.push of_ints) ints;
    Array.iter (Floats.Heap.push of_floats) floats;
    Ints.Sort.all ints;
    Floats.Sort.all floats;
    for i = 0 to n - 1 do
      assert (Ints.Heap.pop of_ints = ints.(i) && Floats.Heap.pop of_floats = floats.(i))
    done;
    if round = 100 then Printf.printf "%d %.0f\n" ints.(5) floats.(n - 5)
  done
