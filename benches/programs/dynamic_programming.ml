(* Loops over integer arrays, strings and bytes: edit distance, a knapsack, a sieve and a 64-bit hash. *)

let edit_distance a b =
  let row = Array.init (String.length b + 1) Fun.id in
  String.iteri
    (fun i c ->
      let diagonal = ref row.(0) in
      row.(0) <- i + 1;
      for j = 1 to String.length b do
        let replace = !diagonal + if c = b.[j - 1] then 0 else 1 in
        diagonal := row.(j);
        row.(j) <- Int.min replace (1 + Int.min row.(j) row.(j - 1))
      done)
    a;
  row.(String.length b)

let knapsack capacity items =
  let best = Array.make (capacity + 1) 0 in
  List.iter
    (fun (weight, worth) ->
      for room = capacity downto weight do
        best.(room) <- max best.(room) (best.(room - weight) + worth)
      done)
    items;
  best.(capacity)

let count_primes limit =
  let composite = Bytes.make (limit + 1) '\000' and count = ref 0 in
  for n = 2 to limit do
    if Bytes.get composite n = '\000' then begin
      incr count;
      for multiple = n to limit / n do
        Bytes.set composite (n * multiple) '\001'
      done
    end
  done;
  !count

let fnv text =
  String.fold_left (fun sum c -> Int64.(mul (logxor sum (of_int (Char.code c))) 0x100000001b3L)) 0xcbf29ce484222325L text

let text length step = String.init length (fun i -> Char.chr (Char.code 'a' + (i * i / step mod 7)))

let () =
  Printf.printf "%d\n" (edit_distance (text 6000 3) (text 6000 5));
  Printf.printf "%d\n" (knapsack 50_000 (List.init 500 (fun k -> (50 + (k * 37 mod 400), 1 + (k * 91 mod 700)))));
  Printf.printf "%d\n" (count_primes 20_000_000);
  Printf.printf "%Lx\n" (fnv (text 20_000_000 11))
