type 'a t = 'a list = [] | ( :: ) of 'a * 'a list

let rec count n = function [] -> n | _ :: rest -> count (n + 1) rest
let length list = count 0 list

let rec compare_lengths a b =
  match (a, b) with
  | _ :: a, _ :: b -> compare_lengths a b
  | [], [] -> 0
  | [], _ -> -1
  | _, [] -> 1

let rec compare_length_with list n =
  match list with
  | [] -> Stdlib.compare 0 n
  | _ :: rest -> if n > 0 then compare_length_with rest (n - 1) else 1

let is_empty = function [] -> true | _ :: _ -> false
let cons x list = x :: list
let hd = function x :: _ -> x | [] -> failwith "hd"
let tl = function _ :: rest -> rest | [] -> failwith "tl"
let rec skip n list = match list with _ :: rest when n > 0 -> skip (n - 1) rest | _ -> list
let suffix caller n list = if n < 0 then invalid_arg caller else skip n list
let drop n list = suffix "List.drop" n list
let nth list n = match suffix "List.nth" n list with x :: _ -> x | [] -> failwith "nth"
let nth_opt list n = match suffix "List.nth" n list with x :: _ -> Some x | [] -> None
let rec rev_append list onto = match list with [] -> onto | x :: rest -> rev_append rest (x :: onto)
let rev list = rev_append list []
let append = ( @ )

(* Building. Callbacks run from the first element to the last. *)

let[@tail_mod_cons] rec tabulate f i stop =
  if i = stop then []
  else
    let x = f i in
    x :: tabulate f (i + 1) stop

let init n f = if n < 0 then invalid_arg "List.init" else tabulate f 0 n

let[@tail_mod_cons] rec map f = function
  | [] -> []
  | x :: rest ->
    let y = f x in
    y :: map f rest

let[@tail_mod_cons] rec mapi_from i f = function
  | [] -> []
  | x :: rest ->
    let y = f i x in
    y :: mapi_from (i + 1) f rest

let mapi f list = mapi_from 0 f list
let rec map_onto acc f = function [] -> acc | x :: rest -> map_onto (f x :: acc) f rest
let rev_map f list = map_onto [] f list

let[@tail_mod_cons] rec filter_map f = function
  | [] -> []
  | x :: rest -> ( match f x with Some y -> y :: filter_map f rest | None -> filter_map f rest)

let[@tail_mod_cons] rec splice f pending sources =
  match (pending, sources) with
  | y :: pending, _ -> y :: splice f pending sources
  | [], x :: sources -> splice f (f x) sources
  | [], [] -> []

let concat_map f list = splice f [] list

let[@tail_mod_cons] rec chain pending lists =
  match (pending, lists) with
  | x :: pending, _ -> x :: chain pending lists
  | [], next :: lists -> chain next lists
  | [], [] -> []

let concat lists = chain [] lists
let flatten = concat

let[@tail_mod_cons] rec filter keep = function
  | [] -> []
  | x :: rest -> if keep x then x :: filter keep rest else filter keep rest

let find_all = filter

let[@tail_mod_cons] rec filteri_from i keep = function
  | [] -> []
  | x :: rest ->
    if keep i x then x :: filteri_from (i + 1) keep rest else filteri_from (i + 1) keep rest

let filteri keep list = filteri_from 0 keep list

let[@tail_mod_cons] rec prefix n = function
  | x :: rest when n > 0 -> x :: prefix (n - 1) rest
  | _ -> []

let take n list = if n < 0 then invalid_arg "List.take" else prefix n list

let[@tail_mod_cons] rec take_while keep = function
  | x :: rest when keep x -> x :: take_while keep rest
  | _ -> []

let rec drop_while p list = match list with x :: rest when p x -> drop_while p rest | _ -> list

let rec sift p passed failed = function
  | [] -> (rev passed, rev failed)
  | x :: rest -> if p x then sift p (x :: passed) failed rest else sift p passed (x :: failed) rest

let partition p list = sift p [] [] list

let rec sift_map f lefts rights = function
  | [] -> (rev lefts, rev rights)
  | x :: rest -> (
    match f x with
    | Either.Left y -> sift_map f (y :: lefts) rights rest
    | Either.Right y -> sift_map f lefts (y :: rights) rest)

let partition_map f list = sift_map f [] [] list

(* Traversal *)

let rec iter f = function
  | [] -> ()
  | x :: rest ->
    f x;
    iter f rest

let rec iteri_from i f = function
  | [] -> ()
  | x :: rest ->
    f i x;
    iteri_from (i + 1) f rest

let iteri f list = iteri_from 0 f list
let rec fold_left f acc = function [] -> acc | x :: rest -> fold_left f (f acc x) rest
let rec fold_right f list acc = match list with [] -> acc | x :: rest -> f x (fold_right f rest acc)

let rec thread f acc outputs = function
  | [] -> (acc, rev outputs)
  | x :: rest ->
    let acc, y = f acc x in
    thread f acc (y :: outputs) rest

let fold_left_map f acc list = thread f acc [] list

(* Two lists *)

let rec iter2 f a b =
  match (a, b) with
  | x :: a, y :: b ->
    f x y;
    iter2 f a b
  | [], [] -> ()
  | _ -> invalid_arg "List.iter2"

let[@tail_mod_cons] rec map2 f a b =
  match (a, b) with
  | x :: a, y :: b ->
    let z = f x y in
    z :: map2 f a b
  | [], [] -> []
  | _ -> raise (Invalid_argument "List.map2")

let rec fold_pairs caller f acc a b =
  match (a, b) with
  | x :: a, y :: b -> fold_pairs caller f (f acc x y) a b
  | [], [] -> acc
  | _ -> invalid_arg caller

let fold_left2 f acc a b = fold_pairs "List.fold_left2" f acc a b
let rev_map2 f a b = fold_pairs "List.rev_map2" (fun acc x y -> f x y :: acc) [] a b

let rec fold_right2 f a b acc =
  match (a, b) with
  | x :: a, y :: b -> f x y (fold_right2 f a b acc)
  | [], [] -> acc
  | _ -> invalid_arg "List.fold_right2"

let rec for_all2 p a b =
  match (a, b) with
  | x :: a, y :: b -> p x y && for_all2 p a b
  | [], [] -> true
  | _ -> invalid_arg "List.for_all2"

let rec exists2 p a b =
  match (a, b) with
  | x :: a, y :: b -> p x y || exists2 p a b
  | [], [] -> false
  | _ -> invalid_arg "List.exists2"

let split pairs = (map fst pairs, map snd pairs)

let combine a b =
  if compare_lengths a b = 0 then map2 (fun x y -> (x, y)) a b else invalid_arg "List.combine"

(* Searching *)

let rec for_all p = function [] -> true | x :: rest -> p x && for_all p rest
let rec exists p = function [] -> false | x :: rest -> p x || exists p rest
let rec mem key = function [] -> false | x :: rest -> compare x key = 0 || mem key rest
let rec memq key = function [] -> false | x :: rest -> x == key || memq key rest
let rec find p = function [] -> raise Not_found | x :: rest -> if p x then x else find p rest
let rec find_opt p = function [] -> None | x :: rest -> if p x then Some x else find_opt p rest

let rec find_map f = function
  | [] -> None
  | x :: rest -> ( match f x with None -> find_map f rest | found -> found)

let rec find_mapi_from i f = function
  | [] -> None
  | x :: rest -> ( match f i x with None -> find_mapi_from (i + 1) f rest | found -> found)

let find_mapi f list = find_mapi_from 0 f list
let find_index p list = find_mapi (fun i x -> if p x then Some i else None) list

(* Association lists. [seek] and [seekq] give the suffix that starts with the key's binding. *)

let rec seek key list =
  match list with (k, _) :: rest when compare k key <> 0 -> seek key rest | _ -> list

let rec seekq key list = match list with (k, _) :: rest when k != key -> seekq key rest | _ -> list
let first_value = function (_, v) :: _ -> v | [] -> raise Not_found
let first_value_opt = function (_, v) :: _ -> Some v | [] -> None
let assoc key list = first_value (seek key list)
let assq key list = first_value (seekq key list)
let assoc_opt key list = first_value_opt (seek key list)
let assq_opt key list = first_value_opt (seekq key list)
let mem_assoc key list = seek key list != []
let mem_assq key list = seekq key list != []

let[@tail_mod_cons] rec remove_first p = function
  | [] -> []
  | x :: rest -> if p x then rest else x :: remove_first p rest

let remove_assoc key list = remove_first (fun (k, _) -> compare k key = 0) list
let remove_assq key list = remove_first (fun (k, _) -> k == key) list

(* Sorting *)

let[@tail_mod_cons] rec merge cmp a b =
  match (a, b) with
  | [], rest | rest, [] -> rest
  | x :: a', y :: b' -> if cmp x y <= 0 then x :: merge cmp a' b else y :: merge cmp a b'

(* Merging onto an accumulator reverses a run, so the levels of the sort alternate direction. A run
   that is [up] is in the final order, and any other is its mirror image. [order] is the comparison
   of an earlier element with a later one. *)
let[@inline] earlier_leads up order = (order <= 0) = up

let rec merge_runs cmp unique up a b acc =
  match (a, b) with
  | [], rest | rest, [] -> rev_append rest acc
  | x :: a', y :: b' ->
    let order = cmp x y in
    if order = 0 && unique then merge_runs cmp unique up a' b' (x :: acc)
    else if earlier_leads up order then merge_runs cmp unique up a' b (x :: acc)
    else merge_runs cmp unique up a b' (y :: acc)

let run_of_two cmp unique up x y =
  let order = cmp x y in
  if order = 0 && unique then [ x ] else if earlier_leads up order then [ x; y ] else [ y; x ]

let run_of_three cmp unique up x y z =
  let order = cmp x y in
  if order = 0 && unique then run_of_two cmp unique up y z
  else
    let x_leads = earlier_leads up order in
    let first = if x_leads then x else y and second = if x_leads then y else x in
    let order = cmp second z in
    if order = 0 && unique then [ first; second ]
    else if earlier_leads up order then [ first; second; z ]
    else
      let order = cmp first z in
      if order = 0 && unique then [ first; second ]
      else if earlier_leads up order then [ first; z; second ]
      else [ z; first; second ]

(* A run of the first [n] elements, where [n >= 2], and the elements that follow them. *)
let rec sort_run cmp unique up n list =
  match list with
  | x :: y :: rest when n = 2 -> (run_of_two cmp unique up x y, rest)
  | x :: y :: z :: rest when n = 3 -> (run_of_three cmp unique up x y z, rest)
  | _ ->
    let a, rest = sort_run cmp unique (not up) (n / 2) list in
    let b, rest = sort_run cmp unique (not up) (n - (n / 2)) rest in
    (merge_runs cmp unique (not up) a b [], rest)

let sort_all cmp unique = function
  | ([] | [ _ ]) as list -> list
  | list -> fst (sort_run cmp unique true (length list) list)

let sort cmp list = sort_all cmp false list
let stable_sort = sort
let fast_sort = sort
let sort_uniq cmp list = sort_all cmp true list

(* Sequences and comparison *)

let rec to_seq list () = match list with [] -> Seq.Nil | x :: rest -> Seq.Cons (x, to_seq rest)

let[@tail_mod_cons] rec of_seq seq =
  match seq () with Seq.Nil -> [] | Seq.Cons (x, rest) -> x :: of_seq rest

let rec equal eq a b =
  match (a, b) with x :: a, y :: b -> eq x y && equal eq a b | [], [] -> true | _ -> false

let rec compare cmp a b =
  match (a, b) with
  | x :: a, y :: b -> ( match cmp x y with 0 -> compare cmp a b | order -> order)
  | _ -> compare_lengths a b
