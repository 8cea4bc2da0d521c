type t = { items : Key.t array; mutable size : int }

let create room filler = { items = Array.make room filler; size = 0 }

let rec rise items at x =
  let parent = (at - 1) / 2 in
  if at > 0 && Key.less x items.(parent) then (items.(at) <- items.(parent); rise items parent x) else items.(at) <- x

let rec sink items size at x =
  let left = (2 * at) + 1 in
  let child = if left + 1 < size && Key.less items.(left + 1) items.(left) then left + 1 else left in
  if child < size && Key.less items.(child) x then (items.(at) <- items.(child); sink items size child x) else items.(at) <- x

let push heap x =
  rise heap.items heap.size x;
  heap.size <- heap.size + 1

let pop heap =
  let least = heap.items.(0) in
  heap.size <- heap.size - 1;
  sink heap.items heap.size 0 heap.items.(heap.size);
  least
