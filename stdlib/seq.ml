type 'a t = unit -> 'a node
and +'a node = Nil | Cons of 'a * 'a t

exception Forced_twice

(* Consumers *)

let is_empty seq = match seq () with Nil -> true | Cons _ -> false
let uncons seq = match seq () with Nil -> None | Cons (x, rest) -> Some (x, rest)

let rec fold_left f acc seq =
  match seq () with Nil -> acc | Cons (x, rest) -> fold_left f (f acc x) rest

let rec fold_from i f acc seq =
  match seq () with Nil -> acc | Cons (x, rest) -> fold_from (i + 1) f (f acc i x) rest

let rec iter f seq =
  match seq () with
  | Nil -> ()
  | Cons (x, rest) ->
    f x;
    iter f rest

let fold_lefti f acc seq = fold_from 0 f acc seq
let length seq = fold_left (fun n _ -> n + 1) 0 seq
let iteri f seq = fold_lefti (fun () i x -> f i x) () seq
let rec for_all p seq = match seq () with Nil -> true | Cons (x, rest) -> p x && for_all p rest
let rec exists p seq = match seq () with Nil -> false | Cons (x, rest) -> p x || exists p rest

let rec search i f seq =
  match seq () with
  | Nil -> None
  | Cons (x, rest) -> ( match f i x with None -> search (i + 1) f rest | found -> found)

let find_mapi f seq = search 0 f seq
let find_map f seq = find_mapi (fun _ x -> f x) seq
let find p seq = find_mapi (fun _ x -> if p x then Some x else None) seq
let find_index p seq = find_mapi (fun i x -> if p x then Some i else None) seq

(* The second sequence is not forced once the first has ended. *)
let rec map2 f a b () =
  match a () with
  | Nil -> Nil
  | Cons (x, a) -> ( match b () with Nil -> Nil | Cons (y, b) -> Cons (f x y, map2 f a b))

let zip a b = map2 (fun x y -> (x, y)) a b
let iter2 f a b = iter ignore (map2 f a b)
let fold_left2 f acc a b = fold_left (fun acc (x, y) -> f acc x y) acc (zip a b)
let for_all2 p a b = for_all (fun passed -> passed) (map2 p a b)
let exists2 p a b = exists (fun passed -> passed) (map2 p a b)

let rec compare cmp a b =
  let a = a () in
  match (a, b ()) with
  | Cons (x, a), Cons (y, b) -> ( match cmp x y with 0 -> compare cmp a b | order -> order)
  | Nil, Nil -> 0
  | Nil, Cons _ -> -1
  | Cons _, Nil -> 1

let equal eq a b = compare (fun x y -> if eq x y then 0 else 1) a b = 0

(* Producers *)

let empty () = Nil
let cons x rest () = Cons (x, rest)
let return x () = Cons (x, empty)
let rec ints n () = Cons (n, ints (n + 1))
let rec repeat x () = Cons (x, repeat x)
let rec forever f () = Cons (f (), forever f)
let rec tabulate f i stop () = if i = stop then Nil else Cons (f i, tabulate f (i + 1) stop)
let init n f = if n < 0 then invalid_arg "Seq.init" else tabulate f 0 n
let rec unfold f seed () = match f seed with None -> Nil | Some (x, seed) -> Cons (x, unfold f seed)
let rec of_dispenser next () = match next () with None -> Nil | Some x -> Cons (x, of_dispenser next)
let rec append a b () = match a () with Nil -> b () | Cons (x, a) -> Cons (x, append a b)

let cycle seq () =
  let rec again () = append seq again () in
  match seq () with Nil -> Nil | Cons (x, rest) -> Cons (x, append rest again)

let rec orbit f x = Cons (x, fun () -> orbit f (f x))
let iterate f x () = orbit f x

(* Transformers *)

let rec map f seq () = match seq () with Nil -> Nil | Cons (x, rest) -> Cons (f x, map f rest)

let rec map_from i f seq () =
  match seq () with Nil -> Nil | Cons (x, rest) -> Cons (f i x, map_from (i + 1) f rest)

let mapi f seq = map_from 0 f seq

let rec drop_while p seq () =
  match seq () with Cons (x, rest) when p x -> drop_while p rest () | node -> node

let rec take_while p seq () =
  match seq () with Cons (x, rest) when p x -> Cons (x, take_while p rest) | _ -> Nil

let rec filter p seq () =
  match seq () with
  | Nil -> Nil
  | Cons (x, rest) -> if p x then Cons (x, filter p rest) else filter p rest ()

let rec filter_map f seq () =
  match seq () with
  | Nil -> Nil
  | Cons (x, rest) -> (
    match f x with Some y -> Cons (y, filter_map f rest) | None -> filter_map f rest ())

let rec scan f acc seq () =
  Cons (acc, fun () -> match seq () with Nil -> Nil | Cons (x, rest) -> scan f (f acc x) rest ())

let rec prefix n seq () =
  if n = 0 then Nil else match seq () with Nil -> Nil | Cons (x, rest) -> Cons (x, prefix (n - 1) rest)

let rec skip n seq () = match seq () with Cons (_, rest) when n > 0 -> skip (n - 1) rest () | node -> node
let take n seq = if n < 0 then invalid_arg "Seq.take" else prefix n seq
let drop n seq = if n < 0 then invalid_arg "Seq.drop" else if n = 0 then seq else skip n seq

let rec group same seq () =
  match seq () with
  | Nil -> Nil
  | Cons (x, rest) -> Cons (cons x (take_while (same x) rest), group same (drop_while (same x) rest))

let rec wrap_each wrap seq =
  wrap (fun () -> match seq () with Nil -> Nil | Cons (x, rest) -> Cons (x, wrap_each wrap rest))

external force : 'a lazy_t -> 'a = "%lazy_force"

let remembered step =
  let node = lazy (step ()) in
  fun () -> force node

let single_use step =
  let used = ref false in
  fun () ->
    if !used then raise Forced_twice;
    used := true;
    step ()

let memoize seq = wrap_each remembered seq
let once seq = wrap_each single_use seq

let rec splice f inner outer () =
  match inner () with Cons (y, inner) -> Cons (y, splice f inner outer) | Nil -> flat_map f outer ()

and flat_map f seq () = match seq () with Nil -> Nil | Cons (x, rest) -> splice f (f x) rest ()

let concat_map = flat_map
let concat seqs = flat_map (fun seq -> seq) seqs

let rec interleave a b () = match a () with Nil -> b () | Cons (x, a) -> Cons (x, interleave b a)

let rec merge_nodes cmp a b =
  match (a, b) with
  | Nil, node | node, Nil -> node
  | Cons (x, after_x), Cons (y, after_y) ->
    if cmp x y <= 0 then Cons (x, fun () -> merge_nodes cmp (after_x ()) b)
    else Cons (y, fun () -> merge_nodes cmp a (after_y ()))

let sorted_merge cmp a b () =
  let a = a () in
  merge_nodes cmp a (b ())

let unzip pairs = (map fst pairs, map snd pairs)
let split = unzip
let partition p seq = (filter p seq, filter (fun x -> not (p x)) seq)

let partition_map f seq =
  let left x = match f x with Either.Left y -> Some y | Either.Right _ -> None in
  let right x = match f x with Either.Right y -> Some y | Either.Left _ -> None in
  (filter_map left seq, filter_map right seq)

let heads rows = filter_map (fun row -> match row () with Nil -> None | Cons (x, _) -> Some x) rows
let tails rows = filter_map (fun row -> match row () with Nil -> None | Cons (_, r) -> Some r) rows

let rec transpose rows () =
  let column = heads rows in
  if is_empty column then Nil else Cons (column, transpose (tails rows))

(* Each diagonal takes one element from every row begun so far, the newest first, so an element
   arrives in finite time even if rows are infinite. *)
let rec diagonals begun rows () =
  match rows () with
  | Nil -> transpose begun ()
  | Cons (row, rows) -> (
    match row () with
    | Nil -> Cons (heads begun, diagonals (tails begun) rows)
    | Cons (x, rest) -> Cons (cons x (heads begun), diagonals (cons rest (tails begun)) rows))

let map_product f a b = concat (diagonals empty (map (fun x -> map (fun y -> f x y) b) a))
let product a b = map_product (fun x y -> (x, y)) a b

let to_dispenser seq =
  let remaining = ref seq in
  fun () ->
    match !remaining () with
    | Nil -> None
    | Cons (x, rest) ->
      remaining := rest;
      Some x
