module Floats = struct
  let less (a : float) b = a < b

  module Sort = struct
    let swap (a : float array) i j =
      let x = a.(i) in
      a.(i) <- a.(j);
      a.(j) <- x

    let rec range a low high =
      if low < high then begin
        let pivot = a.((low + high) / 2) and i = ref low and j = ref high in
        while !i <= !j do
          while less a.(!i) pivot do incr i done;
          while less pivot a.(!j) do decr j done;
          if !i <= !j then (swap a !i !j; incr i; decr j)
        done;
        range a low !j;
        range a !i high
      end

    let all a = range a 0 (Array.length a - 1)
  end

  module Heap = struct
    type t = { items : float array; mutable size : int }

    let create room filler = { items = Array.make room filler; size = 0 }

    let rec rise items at x =
      let parent = (at - 1) / 2 in
      if at > 0 && less x items.(parent) then (items.(at) <- items.(parent); rise items parent x) else items.(at) <- x

    let rec sink items size at x =
      let left = (2 * at) + 1 in
      let child = if left + 1 < size && less items.(left + 1) items.(left) then left + 1 else left in
      if child < size && less items.(child) x then (items.(at) <- items.(child); sink items size child x) else items.(at) <- x

    let push heap x =
      rise heap.items heap.size x;
      heap.size <- heap.size + 1

    let pop heap =
      let least = heap.items.(0) in
      heap.size <- heap.size - 1;
      sink heap.items heap.size 0 heap.items.(heap.size);
      least
  end
end

module Ints = struct
  let less (a : int) b = a < b

  module Sort = struct
    let swap (a : int array) i j =
      let x = a.(i) in
      a.(i) <- a.(j);
      a.(j) <- x

    let rec range a low high =
      if low < high then begin
        let pivot = a.((low + high) / 2) and i = ref low and j = ref high in
        while !i <= !j do
          while less a.(!i) pivot do incr i done;
          while less pivot a.(!j) do decr j done;
          if !i <= !j then (swap a !i !j; incr i; decr j)
        done;
        range a low !j;
        range a !i high
      end

    let all a = range a 0 (Array.length a - 1)
  end

  module Heap = struct
    type t = { items : int array; mutable size : int }

    let create room filler = { items = Array.make room filler; size = 0 }

    let rec rise items at x =
      let parent = (at - 1) / 2 in
      if at > 0 && less x items.(parent) then (items.(at) <- items.(parent); rise items parent x) else items.(at) <- x

    let rec sink items size at x =
      let left = (2 * at) + 1 in
      let child = if left + 1 < size && less items.(left + 1) items.(left) then left + 1 else left in
      if child < size && less items.(child) x then (items.(at) <- items.(child); sink items size child x) else items.(at) <- x

    let push heap x =
      rise heap.items heap.size x;
      heap.size <- heap.size + 1

    let pop heap =
      let least = heap.items.(0) in
      heap.size <- heap.size - 1;
      sink heap.items heap.size 0 heap.items.(heap.size);
      least
  end
end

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
