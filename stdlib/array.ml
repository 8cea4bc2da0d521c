type 'a t = 'a array

external length : 'a array -> int = "%array_length"
external get : 'a array -> int -> 'a = "%array_safe_get"
external set : 'a array -> int -> 'a -> unit = "%array_safe_set"
external make : int -> 'a -> 'a array = "caml_array_make"
external create_float : int -> float array = "caml_array_create_float"
external unsafe_get : 'a array -> int -> 'a = "%array_unsafe_get"
external unsafe_set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
external append : 'a array -> 'a array -> 'a array = "caml_array_append"
external concat : 'a array list -> 'a array = "caml_array_concat"
external unsafe_sub : 'a array -> int -> int -> 'a array = "caml_array_sub"
external unsafe_fill : 'a array -> int -> int -> 'a -> unit = "caml_array_fill"
external unsafe_blit : 'a array -> int -> 'a array -> int -> int -> unit = "caml_array_blit"

module Floatarray = struct
  external create : int -> floatarray = "caml_floatarray_create"
  external length : floatarray -> int = "%floatarray_length"
  external get : floatarray -> int -> float = "%floatarray_safe_get"
  external set : floatarray -> int -> float -> unit = "%floatarray_safe_set"
  external unsafe_get : floatarray -> int -> float = "%floatarray_unsafe_get"
  external unsafe_set : floatarray -> int -> float -> unit = "%floatarray_unsafe_set"
end

let[@inline] within a pos len = pos >= 0 && len >= 0 && pos <= length a - len

let init n f =
  if n < 0 then invalid_arg "Array.init"
  else if n = 0 then [||]
  else begin
    let a = make n (f 0) in
    for i = 1 to n - 1 do
      unsafe_set a i (f i)
    done;
    a
  end

let matrix caller rows columns row =
  if columns < 0 then invalid_arg caller;
  let m = make rows [||] in
  for i = 0 to rows - 1 do
    unsafe_set m i (row i)
  done;
  m

let make_matrix rows columns x = matrix "Array.make_matrix" rows columns (fun _ -> make columns x)

let init_matrix rows columns f =
  matrix "Array.init_matrix" rows columns (fun i -> init columns (fun j -> f i j))

let sub a pos len = if within a pos len then unsafe_sub a pos len else invalid_arg "Array.sub"
let copy a = unsafe_sub a 0 (length a)
let fill a pos len x = if within a pos len then unsafe_fill a pos len x else invalid_arg "Array.fill"

let blit src src_pos dst dst_pos len =
  if within src src_pos len && within dst dst_pos len then unsafe_blit src src_pos dst dst_pos len
  else invalid_arg "Array.blit"

let rec prepend a i list = if i < 0 then list else prepend a (i - 1) (unsafe_get a i :: list)
let to_list a = prepend a (length a - 1) []
let rec count n = function [] -> n | _ :: rest -> count (n + 1) rest

let rec store a i step = function
  | [] -> a
  | x :: rest ->
    unsafe_set a i x;
    store a (i + step) step rest

let of_list = function [] -> [||] | x :: rest -> store (make (count 1 rest) x) 1 1 rest

let iter f a =
  for i = 0 to length a - 1 do
    f (unsafe_get a i)
  done

let iteri f a =
  for i = 0 to length a - 1 do
    f i (unsafe_get a i)
  done

let map f a =
  if length a = 0 then [||]
  else begin
    let images = make (length a) (f (unsafe_get a 0)) in
    for i = 1 to length a - 1 do
      unsafe_set images i (f (unsafe_get a i))
    done;
    images
  end

let mapi f a = init (length a) (fun i -> f i (unsafe_get a i))
let map_inplace f a = iteri (fun i x -> unsafe_set a i (f x)) a
let mapi_inplace f a = iteri (fun i x -> unsafe_set a i (f i x)) a

let fold_left f acc a =
  let acc = ref acc in
  for i = 0 to length a - 1 do
    acc := f !acc (unsafe_get a i)
  done;
  !acc

let fold_right f a acc =
  let acc = ref acc in
  for i = length a - 1 downto 0 do
    acc := f (unsafe_get a i) !acc
  done;
  !acc

let fold_left_map f acc a =
  let acc = ref acc in
  let step x =
    let next, y = f !acc x in
    acc := next;
    y
  in
  let images = map step a in
  (!acc, images)

let same_length message a b = if length a <> length b then invalid_arg message

let iter2 f a b =
  same_length "Array.iter2: arrays must have the same length" a b;
  for i = 0 to length a - 1 do
    f (unsafe_get a i) (unsafe_get b i)
  done

let map2 f a b =
  same_length "Array.map2: arrays must have the same length" a b;
  init (length a) (fun i -> f (unsafe_get a i) (unsafe_get b i))

let split pairs = (map fst pairs, map snd pairs)

let combine a b =
  same_length "Array.combine" a b;
  map2 (fun x y -> (x, y)) a b

(* The first index from [i] whose element makes [p] give [wanted], or the length. *)
let rec seek (wanted : bool) p a i =
  if i = length a || p (unsafe_get a i) = wanted then i else seek wanted p a (i + 1)

let rec seek2 (wanted : bool) p a b i =
  i < length a && (p (unsafe_get a i) (unsafe_get b i) = wanted || seek2 wanted p a b (i + 1))

let for_all p a = seek false p a 0 = length a
let exists p a = seek true p a 0 < length a
let mem key a = exists (fun x -> compare x key = 0) a
let memq key a = exists (fun x -> x == key) a

let for_all2 p a b =
  same_length "Array.for_all2" a b;
  not (seek2 false p a b 0)

let exists2 p a b =
  same_length "Array.exists2" a b;
  seek2 true p a b 0

let find_index p a =
  let i = seek true p a 0 in
  if i < length a then Some i else None

let rec find_mapi_from i f a =
  if i = length a then None
  else match f i (unsafe_get a i) with None -> find_mapi_from (i + 1) f a | found -> found

let find_mapi f a = find_mapi_from 0 f a
let find_map f a = find_mapi (fun _ x -> f x) a
let find_opt p a = find_map (fun x -> if p x then Some x else None) a

(* Heap sort, on a heap whose node [i] has the children [3i + 1] to [3i + 3]. The sort is unstable,
   so programs can see this shape in the order of equal elements. *)

let[@inline] move a ~src ~dst = unsafe_set a dst (unsafe_get a src)

let[@inline] greater cmp a size i j =
  if j < size && cmp (unsafe_get a i) (unsafe_get a j) < 0 then j else i

(* The result is at least [size] if [node] is a leaf. *)
let greatest_child cmp a size node =
  let first = (3 * node) + 1 in
  greater cmp a size (greater cmp a size first (first + 1)) (first + 2)

let rec sink cmp a size hole x =
  let child = greatest_child cmp a size hole in
  if child < size && cmp (unsafe_get a child) x > 0 then begin
    move a ~src:child ~dst:hole;
    sink cmp a size child x
  end
  else unsafe_set a hole x

let rec hole_to_leaf cmp a size hole =
  let child = greatest_child cmp a size hole in
  if child >= size then hole
  else begin
    move a ~src:child ~dst:hole;
    hole_to_leaf cmp a size child
  end

let rec rise cmp a hole x =
  let parent = (hole - 1) / 3 in
  if hole > 0 && cmp (unsafe_get a parent) x < 0 then begin
    move a ~src:parent ~dst:hole;
    rise cmp a parent x
  end
  else unsafe_set a hole x

let sort cmp a =
  for node = ((length a + 1) / 3) - 1 downto 0 do
    sink cmp a (length a) node (unsafe_get a node)
  done;
  for size = length a - 1 downto 1 do
    let displaced = unsafe_get a size in
    move a ~src:0 ~dst:size;
    rise cmp a (hole_to_leaf cmp a size 0) displaced
  done

(* Merge sort. Programs see the comparisons, and one that is no total order decides the result by
   them, so their sequence is fixed: a range is cut at its middle, the upper part is sorted first, and
   up to [short_run] elements are sorted by insertion.

   Each half of the array is sorted in turn beside a [mirror] of half the length, in which the index
   [i] lies at [i - origin]. A run keeps its indices, and changes sides at each merge. *)

let short_run = 5

(* Writes the elements of [a] from [low] up to [high] in order to [dst], each index less [shift]. *)
let insertion_sort cmp a low high dst shift =
  let first = low - shift in
  for i = low to high - 1 do
    let x = unsafe_get a i and hole = ref (i - shift) and sinking = ref (i > low) in
    while !sinking do
      let y = unsafe_get dst (!hole - 1) in
      if cmp y x > 0 then begin
        unsafe_set dst !hole y;
        decr hole;
        sinking := !hole > first
      end
      else sinking := false
    done;
    unsafe_set dst !hole x
  done

(* Merges two runs, neither empty, into [dst], from [pos] on. The upper run may already lie at the end of that range. *)
let merge cmp lower low low_end upper up up_end dst pos =
  let i = ref low and j = ref up and base = pos - low - up in
  (* Each element is read once, since reading a float makes a box. *)
  let x = ref (unsafe_get lower low) and y = ref (unsafe_get upper up) in
  while !i < low_end && !j < up_end do
    let k = base + !i + !j in
    if cmp !x !y > 0 then begin
      unsafe_set dst k !y;
      incr j;
      if !j < up_end then y := unsafe_get upper !j
    end
    else begin
      unsafe_set dst k !x;
      incr i;
      if !i < low_end then x := unsafe_get lower !i
    end
  done;
  for i = !i to low_end - 1 do
    unsafe_set dst (base + i + up_end) (unsafe_get lower i)
  done;
  for j = !j to up_end - 1 do
    unsafe_set dst (base + low_end + j) (unsafe_get upper j)
  done

(* Sorts a range of [a], and leaves it there or in the mirror. *)
let rec sort_range cmp a mirror origin low high ~mirrored =
  if high - low <= short_run then
    insertion_sort cmp a low high (if mirrored then mirror else a) (if mirrored then origin else 0)
  else begin
    let middle = (low + high) lsr 1 in
    sort_range cmp a mirror origin middle high ~mirrored:(not mirrored);
    sort_range cmp a mirror origin low middle ~mirrored:(not mirrored);
    if mirrored then merge cmp a low middle a middle high mirror (low - origin)
    else merge cmp mirror (low - origin) (middle - origin) mirror (middle - origin) (high - origin) a low
  end

let stable_sort cmp a =
  let len = length a in
  if len <= short_run then insertion_sort cmp a 0 len a 0
  else begin
    let middle = len / 2 in
    let mirror = make (len - middle) (unsafe_get a 0) in
    sort_range cmp a mirror middle middle len ~mirrored:false;
    sort_range cmp a mirror 0 0 middle ~mirrored:true;
    merge cmp mirror 0 middle a middle len a 0
  end

let fast_sort = stable_sort

let shuffle ~rand a =
  for last = length a - 1 downto 1 do
    let pick = rand (last + 1) in
    if pick < 0 || pick > last then
      invalid_arg
        ("Array.shuffle: 'rand " ^ string_of_int (last + 1) ^ "' returned " ^ string_of_int pick
       ^ ", out of expected range [0; " ^ string_of_int last ^ "]");
    let x = unsafe_get a last in
    move a ~src:pick ~dst:last;
    unsafe_set a pick x
  done

let rec items f a i () =
  if i < length a then Seq.Cons (f i (unsafe_get a i), items f a (i + 1)) else Seq.Nil

let to_seq a = items (fun _ x -> x) a 0
let to_seqi a = items (fun i x -> (i, x)) a 0

let rec collect n reversed seq =
  match (seq (), reversed) with
  | Seq.Cons (x, rest), _ -> collect (n + 1) (x :: reversed) rest
  | Seq.Nil, [] -> [||]
  | Seq.Nil, last :: earlier -> store (make n last) (n - 2) (-1) earlier

let of_seq seq = collect 0 [] seq
