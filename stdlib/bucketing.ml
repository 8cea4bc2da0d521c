let width_for hint =
  let rec from width = if width >= hint || width >= 1 lsl 53 then width else from (2 * width) in
  from 16

let histogram lengths =
  let counts = Array.make (Array.fold_left max 0 lengths + 1) 0 in
  Array.iter (fun n -> counts.(n) <- counts.(n) + 1) lengths;
  counts
