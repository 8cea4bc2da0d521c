(* Unlike ['a array], an array of this type is never flat, so its unused slots can hold [nothing] and keep nothing
   alive. No element is that very block. *)
type slot = Vacant | Held of slot

let nothing = Held Vacant

(* The slots below [count] hold elements. Every read checks [count], which a callback may change. *)
type 'a t = { mutable count : int; mutable slots : slot array }

external to_slot : 'a -> slot = "%identity"
external of_slot : slot -> 'a = "%identity"

let refuse name format = Printf.ksprintf (fun text -> invalid_arg ("Dynarray." ^ name ^ ": " ^ text)) format
let non_negative name what n = if n < 0 then refuse name "negative %s %d requested" what n
let create () = { count = 0; slots = [||] }
let length a = a.count
let is_empty a = a.count = 0
let capacity a = Array.length a.slots

(* For an index below [count]. The checks fail only if another thread changes the array meanwhile. *)
let[@inline] element (a : 'a t) i : 'a =
  let slot = a.slots.(i) in
  if slot == nothing then invalid_arg "Dynarray: changed by another thread" else of_slot slot

let[@inline never] outside name a i =
  if i < 0 || (name = "get" && i >= capacity a) then invalid_arg "index out of bounds"
  else if is_empty a then refuse name "index %d out of bounds (empty dynarray)" i
  else refuse name "index %d out of bounds (0..%d)" i (a.count - 1)

let[@inline] get a i = if i >= 0 && i < a.count then element a i else outside "get" a i

let[@inline] set (a : 'a t) i (x : 'a) =
  if i >= 0 && i < a.count then Array.set a.slots i (to_slot x) else outside "set" a i

let get_last a = if is_empty a then refuse "get_last" "empty array" else element a (a.count - 1)
let find_last a = if is_empty a then None else Some (get_last a)
let copy a = { count = a.count; slots = Array.sub a.slots 0 a.count }

let vacant name count =
  non_negative name "length" count;
  { count; slots = Array.make count nothing }

let init count f =
  let a = vacant "init" count in
  for i = 0 to count - 1 do
    set a i (f i)
  done;
  a

let make count x =
  let a = vacant "make" count in
  Array.fill a.slots 0 count (to_slot x);
  a

(* Capacity *)

let set_capacity a room =
  non_negative "set_capacity" "capacity" room;
  if room <> capacity a then begin
    let slots = Array.make room nothing in
    a.count <- min a.count room;
    Array.blit a.slots 0 slots 0 a.count;
    a.slots <- slots
  end

let ensure_capacity a room =
  non_negative "ensure_capacity" "capacity" room;
  if room > Sys.max_array_length then
    refuse "ensure_capacity" "cannot grow to requested length %d (max_array_length is %d)" room
      Sys.max_array_length;
  let now = capacity a in
  if room > now then set_capacity a (max room (max 8 (if now <= 512 then 2 * now else now + (now / 2))))

let ensure_extra_capacity a extra = ensure_capacity a (a.count + extra)
let fit_capacity a = set_capacity a a.count
let reset a = set_capacity a 0

(* Changes of length *)

let add_last (a : 'a t) (x : 'a) =
  if a.count = capacity a then ensure_extra_capacity a 1;
  Array.set a.slots a.count (to_slot x);
  a.count <- a.count + 1

let pop_last a =
  if is_empty a then raise Not_found;
  a.count <- a.count - 1;
  let x = element a a.count in
  Array.set a.slots a.count nothing;
  x

let pop_last_opt a = if is_empty a then None else Some (pop_last a)
let remove_last a = if not (is_empty a) then ignore (pop_last a)

let truncate a count =
  non_negative "truncate" "length" count;
  if count < a.count then begin
    Array.fill a.slots count (a.count - count) nothing;
    a.count <- count
  end

let clear a = truncate a 0

let blit ~src ~src_pos ~dst ~dst_pos ~len =
  if len < 0 then refuse "blit" "invalid blit length (%d)" len;
  let invalid side pos a =
    refuse "blit" "invalid %s region (%d..%d) in %s dynarray of length %d" side pos (pos + len) side a.count
  in
  if src_pos < 0 || src_pos > src.count - len then invalid "source" src_pos src;
  if dst_pos < 0 || dst_pos > dst.count then invalid "target" dst_pos dst;
  ensure_capacity dst (dst_pos + len);
  Array.blit src.slots src_pos dst.slots dst_pos len;
  dst.count <- max dst.count (dst_pos + len)

(* Traversal, during which the length must not change *)

let unchanged name a count =
  if a.count <> count then refuse name "a length change from %d to %d occurred during iteration" count a.count

let[@inline] during name a count i =
  if i >= a.count then unchanged name a count;
  element a i

let[@inline] visit name f a =
  let count = a.count in
  for i = 0 to count - 1 do
    f i (during name a count i)
  done;
  unchanged name a count

let iter f a = visit "iter" (fun _ x -> f x) a
let iteri f a = visit "iteri" f a

let images name f a =
  let result = vacant name a.count in
  visit name (fun i x -> set result i (f i x)) a;
  result

let map f a = images "map" (fun _ x -> f x) a
let mapi f a = images "mapi" f a

let fold_left f acc a =
  let acc = ref acc in
  visit "fold_left" (fun _ x -> acc := f !acc x) a;
  !acc

let fold_right f a acc =
  let count = a.count and acc = ref acc in
  for i = count - 1 downto 0 do
    acc := f (during "fold_right" a count i) !acc
  done;
  unchanged "fold_right" a count;
  !acc

let filter_map f a =
  let kept = create () in
  iter (fun x -> match f x with Some y -> add_last kept y | None -> ()) a;
  kept

let filter p a = filter_map (fun x -> if p x then Some x else None) a

let search name f a =
  let count = a.count in
  let rec from i =
    if i = count then None else match f i (during name a count i) with None -> from (i + 1) | found -> found
  in
  let found = from 0 in
  unchanged name a count;
  found

let index name p a = search name (fun i x -> if p x then Some i else None) a
let find_mapi f a = search "find_mapi" f a
let find_map f a = search "find_map" (fun _ x -> f x) a
let find_opt p a = search "find_opt" (fun _ x -> if p x then Some x else None) a
let find_index p a = index "find_index" p a
let exists p a = index "exists" p a != None
let for_all p a = index "for_all" (fun x -> not (p x)) a == None
let mem key a = exists (fun x -> compare x key = 0) a
let memq key a = exists (fun x -> x == key) a

let order name cmp a b =
  let count = b.count in
  let differ i x = match cmp x (during name b count i) with 0 -> None | order -> Some order in
  let order = if a.count <> count then Some (a.count - count) else search name differ a in
  unchanged name b count;
  match order with Some order -> order | None -> 0

let compare cmp a b = order "compare" cmp a b
let equal eq a b = order "equal" (fun x y -> if eq x y then 0 else 1) a b = 0

(* Conversions *)

let append_iter a iter source = iter (fun x -> add_last a x) source
let append_array a array = append_iter a Array.iter array
let append_list a list = append_iter a List.iter list
let append_seq a seq = append_iter a Seq.iter seq

let append a b =
  ensure_extra_capacity a b.count;
  visit "append" (fun _ x -> add_last a x) b

let of_array array = init (Array.length array) (fun i -> array.(i))
let of_list list = of_array (Array.of_list list)
let to_array a = Array.init a.count (fun i -> get a i)
let to_list a = fold_right (fun x rest -> x :: rest) a []

let of_seq seq =
  let a = create () in
  append_seq a seq;
  a

let rec items check a i step () =
  check ();
  if i < 0 || (step > 0 && i >= a.count) then Seq.Nil
  else if i >= a.count then items check a (a.count - 1) step ()
  else Seq.Cons (element a i, items check a (i + step) step)

let guard name a =
  let count = a.count in
  fun () -> unchanged name a count

let to_seq a = items (guard "to_seq" a) a 0 1
let to_seq_rev a = items (guard "to_seq_rev" a) a (a.count - 1) (-1)
let to_seq_reentrant a = items ignore a 0 1
let to_seq_rev_reentrant a = items ignore a (a.count - 1) (-1)
