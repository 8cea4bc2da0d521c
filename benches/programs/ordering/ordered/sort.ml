let swap a i j =
  let x = a.(i) in
  a.(i) <- a.(j);
  a.(j) <- x

let rec range a low high =
  if low < high then begin
    let pivot = a.((low + high) / 2) and i = ref low and j = ref high in
    while !i <= !j do
      while Key.less a.(!i) pivot do incr i done;
      while Key.less pivot a.(!j) do decr j done;
      if !i <= !j then (swap a !i !j; incr i; decr j)
    done;
    range a low !j;
    range a !i high
  end

let all a = range a 0 (Array.length a - 1)
