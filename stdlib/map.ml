(* Search trees in which the heights of siblings differ by at most two. A tree's shape shows in its
   hash, its marshalled bytes and the order in which [for_all], [merge] and others call back, so the
   rules of rebalancing are fixed.
   What needs no comparison of keys lives in [Tree], so that applying the functor costs little. *)

module type OrderedType = sig
  type t

  val compare : t -> t -> int
end

module type S = sig
  type key
  type !+'a t

  val empty : 'a t
  val add : key -> 'a -> 'a t -> 'a t
  val add_to_list : key -> 'a -> 'a list t -> 'a list t
  val update : key -> ('a option -> 'a option) -> 'a t -> 'a t
  val singleton : key -> 'a -> 'a t
  val remove : key -> 'a t -> 'a t
  val merge : (key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
  val union : (key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
  val cardinal : 'a t -> int
  val bindings : 'a t -> (key * 'a) list
  val min_binding : 'a t -> key * 'a
  val min_binding_opt : 'a t -> (key * 'a) option
  val max_binding : 'a t -> key * 'a
  val max_binding_opt : 'a t -> (key * 'a) option
  val choose : 'a t -> key * 'a
  val choose_opt : 'a t -> (key * 'a) option
  val find : key -> 'a t -> 'a
  val find_opt : key -> 'a t -> 'a option
  val find_first : (key -> bool) -> 'a t -> key * 'a
  val find_first_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val find_last : (key -> bool) -> 'a t -> key * 'a
  val find_last_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val map : ('a -> 'b) -> 'a t -> 'b t
  val mapi : (key -> 'a -> 'b) -> 'a t -> 'b t
  val filter : (key -> 'a -> bool) -> 'a t -> 'a t
  val filter_map : (key -> 'a -> 'b option) -> 'a t -> 'b t
  val partition : (key -> 'a -> bool) -> 'a t -> 'a t * 'a t
  val split : key -> 'a t -> 'a t * 'a option * 'a t
  val is_empty : 'a t -> bool
  val mem : key -> 'a t -> bool
  val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool
  val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int
  val for_all : (key -> 'a -> bool) -> 'a t -> bool
  val exists : (key -> 'a -> bool) -> 'a t -> bool
  val to_list : 'a t -> (key * 'a) list
  val of_list : (key * 'a) list -> 'a t
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_rev_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_from : key -> 'a t -> (key * 'a) Seq.t
  val add_seq : (key * 'a) Seq.t -> 'a t -> 'a t
  val of_seq : (key * 'a) Seq.t -> 'a t
end

module Tree = struct
  type ('k, 'v) tree = Leaf | Fork of ('k, 'v) tree * 'k * 'v * ('k, 'v) tree * int

  let empty = Leaf
  let is_empty t = t == Leaf
  let singleton k v = Fork (Leaf, k, v, Leaf, 1)
  let[@inline] height = function Leaf -> 0 | Fork (_, _, _, _, h) -> h
  let[@inline] above (a : int) b = 1 + if a > b then a else b
  let fork l k v r = Fork (l, k, v, r, above (height l) (height r))

  let rotate_right l k v r =
    match l with
    | Fork (outer, lk, lv, Fork (a, ik, iv, b, inner_height), _) when inner_height > height outer ->
      fork (fork outer lk lv a) ik iv (fork b k v r)
    | Fork (outer, lk, lv, inner, _) -> fork outer lk lv (fork inner k v r)
    | Leaf -> fork l k v r

  let rotate_left l k v r =
    match r with
    | Fork (Fork (a, ik, iv, b, inner_height), rk, rv, outer, _) when inner_height > height outer ->
      fork (fork l k v a) ik iv (fork b rk rv outer)
    | Fork (inner, rk, rv, outer, _) -> fork (fork l k v inner) rk rv outer
    | Leaf -> fork l k v r

  (* Like [fork], for sides whose heights differ by at most three. *)
  let balance l k v r =
    let hl = height l and hr = height r in
    if hl - hr > 2 then rotate_right l k v r
    else if hr - hl > 2 then rotate_left l k v r
    else Fork (l, k, v, r, above hl hr)

  (* Like [fork], for sides of any heights. *)
  let rec link l k v r =
    match (l, r) with
    | Fork (_, _, _, _, hl), Fork (_, _, _, _, hr) when hl - hr <= 2 && hr - hl <= 2 ->
      Fork (l, k, v, r, 1 + if hl > hr then hl else hr)
    | _, Fork (a, rk, rv, b, h) when h > height l -> balance (link l k v a) rk rv b
    | Fork (a, lk, lv, b, _), _ -> balance a lk lv (link b k v r)
    | Leaf, _ -> Fork (Leaf, k, v, Leaf, 1)

  let rec leftmost = function Fork ((Fork _ as l), _, _, _, _) -> leftmost l | t -> t
  let rec rightmost = function Fork (_, _, _, (Fork _ as r), _) -> rightmost r | t -> t

  let rec without_first = function
    | Leaf -> Leaf
    | Fork (Leaf, _, _, r, _) -> r
    | Fork (l, k, v, r, _) -> balance (without_first l) k v r

  (* Joins two trees by [combine], with the first binding of the second between them. *)
  let glue combine l r =
    match leftmost r with
    | Leaf -> l
    | Fork (_, k, v, _, _) -> if l == Leaf then r else combine l k v (without_first r)

  let link_option l k value r = match value with Some v -> link l k v r | None -> glue link l r
  let root = function Fork (_, k, v, _, _) -> (k, v) | Leaf -> raise Not_found
  let root_opt = function Fork (_, k, v, _, _) -> Some (k, v) | Leaf -> None
  let[@inline] root_value = function Fork (_, _, v, _, _) -> Some v | Leaf -> None
  let min_binding t = root (leftmost t)
  let min_binding_opt t = root_opt (leftmost t)
  let max_binding t = root (rightmost t)
  let max_binding_opt t = root_opt (rightmost t)
  let choose = min_binding
  let choose_opt = min_binding_opt

  let rec first_passing p best = function
    | Leaf -> best
    | Fork (l, k, _, r, _) as t -> if p k then first_passing p t l else first_passing p best r

  let rec last_passing p best = function
    | Leaf -> best
    | Fork (l, k, _, r, _) as t -> if p k then last_passing p t r else last_passing p best l

  let find_first p t = root (first_passing p Leaf t)
  let find_first_opt p t = root_opt (first_passing p Leaf t)
  let find_last p t = root (last_passing p Leaf t)
  let find_last_opt p t = root_opt (last_passing p Leaf t)
  let rec cardinal = function Leaf -> 0 | Fork (l, _, _, r, _) -> cardinal l + 1 + cardinal r

  let rec prepend t list =
    match t with Leaf -> list | Fork (l, k, v, r, _) -> prepend l ((k, v) :: prepend r list)

  let bindings t = prepend t []
  let to_list = bindings

  let rec iter f = function
    | Leaf -> ()
    | Fork (l, k, v, r, _) ->
      iter f l;
      f k v;
      iter f r

  let rec fold f t acc = match t with Leaf -> acc | Fork (l, k, v, r, _) -> fold f r (f k v (fold f l acc))

  let rec mapi f = function
    | Leaf -> Leaf
    | Fork (l, k, v, r, h) ->
      let l = mapi f l in
      let v = f k v in
      Fork (l, k, v, mapi f r, h)

  let map f t = mapi (fun _ v -> f v) t

  let rec for_all p = function
    | Leaf -> true
    | Fork (l, k, v, r, _) -> p k v && for_all p l && for_all p r

  let exists p t = not (for_all (fun k v -> not (p k v)) t)

  let rec filter p = function
    | Leaf -> Leaf
    | Fork (l, k, v, r, _) as t ->
      let l' = filter p l in
      let keep = p k v in
      let r' = filter p r in
      if not keep then glue link l' r' else if l' == l && r' == r then t else link l' k v r'

  let rec filter_map f = function
    | Leaf -> Leaf
    | Fork (l, k, v, r, _) ->
      let l = filter_map f l in
      let value = f k v in
      link_option l k value (filter_map f r)

  let rec partition p = function
    | Leaf -> (Leaf, Leaf)
    | Fork (l, k, v, r, _) ->
      let l_in, l_out = partition p l in
      let passes = p k v in
      let r_in, r_out = partition p r in
      if passes then (link l_in k v r_in, glue link l_out r_out)
      else (glue link l_in r_in, link l_out k v r_out)

  (* A traversal in progress: the next binding, the subtree that follows it, and the remainder. *)
  type ('k, 'v) path = Done | Visit of 'k * 'v * ('k, 'v) tree * ('k, 'v) path

  let rec down_left t path =
    match t with Leaf -> path | Fork (l, k, v, r, _) -> down_left l (Visit (k, v, r, path))

  let rec down_right t path =
    match t with Leaf -> path | Fork (l, k, v, r, _) -> down_right r (Visit (k, v, l, path))

  let rec walk down path () =
    match path with
    | Done -> Seq.Nil
    | Visit (k, v, next, path) -> Seq.Cons ((k, v), walk down (down next path))

  let to_seq t = walk down_left (down_left t Done)
  let to_rev_seq t = walk down_right (down_right t Done)
end

module Make (Ord : OrderedType) = struct
  include Tree

  type key = Ord.t
  type 'a t = (key, 'a) tree

  let rec locate key = function
    | Leaf -> Leaf
    | Fork (l, k, _, r, _) as t ->
      let order = Ord.compare key k in
      if order = 0 then t else locate key (if order < 0 then l else r)

  let find key t = match locate key t with Fork (_, _, v, _, _) -> v | Leaf -> raise Not_found
  let find_opt key t = match locate key t with Fork (_, _, v, _, _) -> Some v | Leaf -> None
  let mem key t = locate key t != Leaf

  let rec add key value = function
    | Leaf -> singleton key value
    | Fork (l, k, v, r, h) as t ->
      let order = Ord.compare key k in
      if order < 0 then
        let l' = add key value l in
        if l' == l then t else balance l' k v r
      else if order > 0 then
        let r' = add key value r in
        if r' == r then t else balance l k v r'
      else if value == v then t
      else Fork (l, key, value, r, h)

  let rec update key change = function
    | Leaf -> ( match change None with Some value -> singleton key value | None -> Leaf)
    | Fork (l, k, v, r, h) as t -> (
      let order = Ord.compare key k in
      if order < 0 then
        let l' = update key change l in
        if l' == l then t else balance l' k v r
      else if order > 0 then
        let r' = update key change r in
        if r' == r then t else balance l k v r'
      else
        match change (Some v) with
        | Some value -> if value == v then t else Fork (l, key, value, r, h)
        | None -> glue balance l r)

  let remove key t = update key (fun _ -> None) t
  let add_to_list key x t = update key (function None -> Some [ x ] | Some xs -> Some (x :: xs)) t

  (* The bindings below [key], the node that holds [key] or else [Leaf], and the bindings above. The
     shapes of the two sides are fixed: each node on the way down is linked anew, the deepest first. *)
  let rec divide key t =
    match t with
    | Leaf -> (t, t, t)
    | Fork (l, k, v, r, _) ->
      let order = Ord.compare key k in
      if order = 0 then (l, t, r)
      else
        let lower, node, upper = divide key (if order < 0 then l else r) in
        if order < 0 then (lower, node, link upper k v r) else (link l k v lower, node, upper)

  let split key t =
    let lower, node, upper = divide key t in
    (lower, root_value node, upper)

  (* The shape of the result and the order of the calls force the steps of [merge] and [union]. The
     taller tree leads, or the first if they are level, and its root divides both. [merge] calls back
     from the greatest key down, and [union] for a key after those on both sides of it. *)

  let rec merge f a b =
    match (a, b) with
    | Fork (l, key, _, r, h), _ when h >= height b ->
      let lower, node, upper = divide key b in
      merge_parts f key l a r lower node upper
    | _, Fork (l, key, _, r, _) ->
      let lower, node, upper = divide key a in
      merge_parts f key lower node upper l b r
    | _, Leaf -> Leaf

  and merge_parts f key a_lower a_node a_upper b_lower b_node b_upper =
    let upper = merge f a_upper b_upper in
    let value = f key (root_value a_node) (root_value b_node) in
    link_option (merge f a_lower b_lower) key value upper

  let rec union f a b =
    match (a, b) with
    | Leaf, t | t, Leaf -> t
    | Fork (al, a_key, v, ar, a_height), Fork (bl, b_key, w, br, b_height) -> (
      let a_leads = a_height >= b_height in
      let key = if a_leads then a_key else b_key in
      let lower, node, upper = divide key (if a_leads then b else a) in
      let lower = if a_leads then union f al lower else union f lower bl in
      let upper = if a_leads then union f ar upper else union f upper br in
      match node with
      | Leaf -> link lower key (if a_leads then v else w) upper
      | Fork (_, _, other, _, _) -> link_option lower key (if a_leads then f key v other else f key other w) upper)

  let rec compare_paths cmp a b =
    match (a, b) with
    | Done, Done -> 0
    | Done, Visit _ -> -1
    | Visit _, Done -> 1
    | Visit (ak, av, a_next, a), Visit (bk, bv, b_next, b) ->
      let order = match Ord.compare ak bk with 0 -> cmp av bv | order -> order in
      if order <> 0 then order else compare_paths cmp (down_left a_next a) (down_left b_next b)

  let compare cmp a b = compare_paths cmp (down_left a Done) (down_left b Done)
  let equal eq a b = compare (fun x y -> if eq x y then 0 else 1) a b = 0

  let rec down_to key t path =
    match t with
    | Leaf -> path
    | Fork (l, k, v, r, _) ->
      let order = Ord.compare k key in
      if order < 0 then down_to key r path
      else down_to key (if order = 0 then Leaf else l) (Visit (k, v, r, path))

  let to_seq_from key t = walk down_left (down_to key t Done)

  let rec add_seq seq t =
    match seq () with Seq.Nil -> t | Seq.Cons ((k, v), rest) -> add_seq rest (add k v t)

  let of_seq seq = add_seq seq Leaf
  let of_list pairs = List.fold_left (fun t (k, v) -> add k v t) Leaf pairs
end
