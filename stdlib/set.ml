(* The trees of [Map] without values: a node of its own saves a word for each element. As there,
   programs see a tree's shape, so each operation must give a particular one. *)

module type OrderedType = sig
  type t

  val compare : t -> t -> int
end

module type S = sig
  type elt
  type t

  val empty : t
  val add : elt -> t -> t
  val singleton : elt -> t
  val remove : elt -> t -> t
  val union : t -> t -> t
  val inter : t -> t -> t
  val disjoint : t -> t -> bool
  val diff : t -> t -> t
  val cardinal : t -> int
  val elements : t -> elt list
  val min_elt : t -> elt
  val min_elt_opt : t -> elt option
  val max_elt : t -> elt
  val max_elt_opt : t -> elt option
  val choose : t -> elt
  val choose_opt : t -> elt option
  val find : elt -> t -> elt
  val find_opt : elt -> t -> elt option
  val find_first : (elt -> bool) -> t -> elt
  val find_first_opt : (elt -> bool) -> t -> elt option
  val find_last : (elt -> bool) -> t -> elt
  val find_last_opt : (elt -> bool) -> t -> elt option
  val iter : (elt -> unit) -> t -> unit
  val fold : (elt -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  val map : (elt -> elt) -> t -> t
  val filter : (elt -> bool) -> t -> t
  val filter_map : (elt -> elt option) -> t -> t
  val partition : (elt -> bool) -> t -> t * t
  val split : elt -> t -> t * bool * t
  val is_empty : t -> bool
  val mem : elt -> t -> bool
  val equal : t -> t -> bool
  val compare : t -> t -> int
  val subset : t -> t -> bool
  val for_all : (elt -> bool) -> t -> bool
  val exists : (elt -> bool) -> t -> bool
  val to_list : t -> elt list
  val of_list : elt list -> t
  val to_seq_from : elt -> t -> elt Seq.t
  val to_seq : t -> elt Seq.t
  val to_rev_seq : t -> elt Seq.t
  val add_seq : elt Seq.t -> t -> t
  val of_seq : elt Seq.t -> t
end

module Tree = struct
  type 'a tree = Leaf | Fork of 'a tree * 'a * 'a tree * int

  let empty = Leaf
  let is_empty t = t == Leaf
  let singleton x = Fork (Leaf, x, Leaf, 1)
  let[@inline] height = function Leaf -> 0 | Fork (_, _, _, h) -> h
  let[@inline] above (a : int) b = 1 + if a > b then a else b
  let fork l x r = Fork (l, x, r, above (height l) (height r))

  let rotate_right l x r =
    match l with
    | Fork (outer, y, Fork (a, z, b, inner_height), _) when inner_height > height outer ->
      fork (fork outer y a) z (fork b x r)
    | Fork (outer, y, inner, _) -> fork outer y (fork inner x r)
    | Leaf -> fork l x r

  let rotate_left l x r =
    match r with
    | Fork (Fork (a, z, b, inner_height), y, outer, _) when inner_height > height outer ->
      fork (fork l x a) z (fork b y outer)
    | Fork (inner, y, outer, _) -> fork (fork l x inner) y outer
    | Leaf -> fork l x r

  (* Like [fork], for sides whose heights differ by at most three. *)
  let balance l x r =
    let hl = height l and hr = height r in
    if hl - hr > 2 then rotate_right l x r
    else if hr - hl > 2 then rotate_left l x r
    else Fork (l, x, r, above hl hr)

  (* Like [fork], for sides of any heights. *)
  let rec link l x r =
    match (l, r) with
    | Fork (_, _, _, hl), Fork (_, _, _, hr) when hl - hr <= 2 && hr - hl <= 2 ->
      Fork (l, x, r, 1 + if hl > hr then hl else hr)
    | _, Fork (a, y, b, h) when h > height l -> balance (link l x a) y b
    | Fork (a, y, b, _), _ -> balance a y (link b x r)
    | Leaf, _ -> Fork (Leaf, x, Leaf, 1)

  let rec leftmost = function Fork ((Fork _ as l), _, _, _) -> leftmost l | t -> t
  let rec rightmost = function Fork (_, _, (Fork _ as r), _) -> rightmost r | t -> t

  let rec without_first = function
    | Leaf -> Leaf
    | Fork (Leaf, _, r, _) -> r
    | Fork (l, x, r, _) -> balance (without_first l) x r

  (* Joins two trees by [combine], with the first element of the second between them. *)
  let glue combine l r =
    match leftmost r with
    | Leaf -> l
    | Fork (_, x, _, _) -> if l == Leaf then r else combine l x (without_first r)

  let link_if keep l x r = if keep then link l x r else glue link l r
  let root = function Fork (_, x, _, _) -> x | Leaf -> raise Not_found
  let root_opt = function Fork (_, x, _, _) -> Some x | Leaf -> None
  let min_elt t = root (leftmost t)
  let min_elt_opt t = root_opt (leftmost t)
  let max_elt t = root (rightmost t)
  let max_elt_opt t = root_opt (rightmost t)
  let choose = min_elt
  let choose_opt = min_elt_opt

  let rec first_passing p best = function
    | Leaf -> best
    | Fork (l, x, r, _) as t -> if p x then first_passing p t l else first_passing p best r

  let rec last_passing p best = function
    | Leaf -> best
    | Fork (l, x, r, _) as t -> if p x then last_passing p t r else last_passing p best l

  let find_first p t = root (first_passing p Leaf t)
  let find_first_opt p t = root_opt (first_passing p Leaf t)
  let find_last p t = root (last_passing p Leaf t)
  let find_last_opt p t = root_opt (last_passing p Leaf t)
  let rec cardinal = function Leaf -> 0 | Fork (l, _, r, _) -> cardinal l + 1 + cardinal r
  let rec prepend t list = match t with Leaf -> list | Fork (l, x, r, _) -> prepend l (x :: prepend r list)
  let elements t = prepend t []
  let to_list = elements

  let rec iter f = function
    | Leaf -> ()
    | Fork (l, x, r, _) ->
      iter f l;
      f x;
      iter f r

  let rec fold f t acc = match t with Leaf -> acc | Fork (l, x, r, _) -> fold f r (f x (fold f l acc))
  let rec for_all p = function Leaf -> true | Fork (l, x, r, _) -> p x && for_all p l && for_all p r
  let exists p t = not (for_all (fun x -> not (p x)) t)

  let rec filter p = function
    | Leaf -> Leaf
    | Fork (l, x, r, _) as t ->
      let l' = filter p l in
      let keep = p x in
      let r' = filter p r in
      if keep && l' == l && r' == r then t else link_if keep l' x r'

  let rec partition p = function
    | Leaf -> (Leaf, Leaf)
    | Fork (l, x, r, _) ->
      let l_in, l_out = partition p l in
      let passes = p x in
      let r_in, r_out = partition p r in
      (link_if passes l_in x r_in, link_if (not passes) l_out x r_out)

  (* A tree of the next [n] elements of an increasing list, which it consumes. *)
  let rec build n source =
    if n = 0 then Leaf
    else
      let l = build (n / 2) source in
      match !source with
      | [] -> l
      | x :: rest ->
        source := rest;
        fork l x (build (n - (n / 2) - 1) source)

  (* A traversal in progress: the next element, the subtree that follows it, and the remainder. *)
  type 'a path = Done | Visit of 'a * 'a tree * 'a path

  let rec down_left t path =
    match t with Leaf -> path | Fork (l, x, r, _) -> down_left l (Visit (x, r, path))

  let rec down_right t path =
    match t with Leaf -> path | Fork (l, x, r, _) -> down_right r (Visit (x, l, path))

  let rec walk down path () =
    match path with Done -> Seq.Nil | Visit (x, next, path) -> Seq.Cons (x, walk down (down next path))

  let to_seq t = walk down_left (down_left t Done)
  let to_rev_seq t = walk down_right (down_right t Done)
end

module Make (Ord : OrderedType) = struct
  include Tree

  type elt = Ord.t
  type t = elt tree

  let rec locate wanted = function
    | Leaf -> Leaf
    | Fork (l, x, r, _) as t ->
      let order = Ord.compare wanted x in
      if order = 0 then t else locate wanted (if order < 0 then l else r)

  let find x t = root (locate x t)
  let find_opt x t = root_opt (locate x t)
  let mem x t = locate x t != Leaf

  let rec add y = function
    | Leaf -> singleton y
    | Fork (l, x, r, _) as t ->
      let order = Ord.compare y x in
      if order < 0 then
        let l' = add y l in
        if l' == l then t else balance l' x r
      else if order > 0 then
        let r' = add y r in
        if r' == r then t else balance l x r'
      else t

  let rec remove y = function
    | Leaf -> Leaf
    | Fork (l, x, r, _) as t ->
      let order = Ord.compare y x in
      if order < 0 then
        let l' = remove y l in
        if l' == l then t else balance l' x r
      else if order > 0 then
        let r' = remove y r in
        if r' == r then t else balance l x r'
      else glue balance l r

  (* The elements below [y], the node that holds [y] or else [Leaf], and the elements above. The shapes
     of the two sides are fixed: each node on the way down is linked anew, the deepest first. *)
  let rec divide y t =
    match t with
    | Leaf -> (t, t, t)
    | Fork (l, x, r, _) ->
      let order = Ord.compare y x in
      if order = 0 then (l, t, r)
      else
        let lower, node, upper = divide y (if order < 0 then l else r) in
        if order < 0 then (lower, node, link upper x r) else (link l x lower, node, upper)

  let split y t =
    let lower, node, upper = divide y t in
    (lower, node != Leaf, upper)

  (* The shape of the result, and which of two equal elements it keeps, force these steps: the root of
     the taller tree, or of the first if they are level, divides both, and a lone element is added. *)
  let rec union a b =
    match (a, b) with
    | Leaf, t | t, Leaf -> t
    | t, Fork (_, x, _, 1) | Fork (_, x, _, 1), t -> add x t
    | Fork (al, x, ar, a_height), Fork (bl, y, br, b_height) ->
      let a_leads = a_height >= b_height in
      let pivot = if a_leads then x else y in
      let lower, _, upper = divide pivot (if a_leads then b else a) in
      let upper = if a_leads then union ar upper else union upper br in
      link (if a_leads then union al lower else union lower bl) pivot upper

  (* The other operations on two sets never take the second apart. They follow the first down, and
     hold the smallest subtree of the second that has all its elements between two bounds. A bound is
     the root of a tree, and [Leaf] is none. *)

  let rec within low high t =
    match (t, low, high) with
    | Fork (_, y, r, _), Fork (_, x, _, _), _ when Ord.compare x y >= 0 -> within low high r
    | Fork (l, y, _, _), _, Fork (_, x, _, _) when Ord.compare x y <= 0 -> within low high l
    | _ -> t

  (* The elements of [a] whose presence in [b] is [wanted]. The root of [b] lies between the bounds.
     The shape of the result is fixed: a subtree of [a] with nothing of [b] between its bounds is kept
     or dropped whole, and every other node is linked anew. *)
  let rec select (wanted : bool) low high a b =
    match (a, b) with
    | Leaf, _ -> Leaf
    | _, Leaf -> if wanted then Leaf else a
    | Fork (al, x, ar, _), Fork (bl, y, br, _) ->
      let order = Ord.compare x y in
      let found = order = 0 || mem x (if order < 0 then bl else br) in
      let lower = if al == Leaf then Leaf else select wanted low a al (if order > 0 then b else within low a bl) in
      let upper = if ar == Leaf then Leaf else select wanted a high ar (if order < 0 then b else within a high br) in
      link_if (found = wanted) lower x upper

  let inter a b = select true Leaf Leaf a b
  let diff a b = select false Leaf Leaf a b

  (* Whether the presence in [b] of every element of [a] is [wanted], with bounds as in [select]. *)
  let rec all_present (wanted : bool) low high a b =
    match (a, b) with
    | Leaf, _ -> true
    | _, Leaf -> not wanted
    | _ when a == b -> wanted
    | Fork (_, x, _, 1), _ -> mem x b = wanted
    | Fork (al, x, ar, _), Fork (bl, y, br, _) ->
      let order = Ord.compare x y in
      (order = 0 || mem x (if order < 0 then bl else br)) = wanted
      && (al == Leaf || all_present wanted low a al (if order > 0 then b else within low a bl))
      && (ar == Leaf || all_present wanted a high ar (if order < 0 then b else within a high br))

  let subset a b = all_present true Leaf Leaf a b
  let disjoint a b = all_present false Leaf Leaf a b

  (* Like [link], for parts that may be out of order. *)
  let relink l x r =
    let after_l = l == Leaf || Ord.compare (max_elt l) x < 0 in
    if after_l && (r == Leaf || Ord.compare x (min_elt r) < 0) then link l x r else union l (add x r)

  let rec filter_map f = function
    | Leaf -> Leaf
    | Fork (l, x, r, _) as t -> (
      let l' = filter_map f l in
      let image = f x in
      let r' = filter_map f r in
      match image with
      | Some y -> if y == x && l' == l && r' == r then t else relink l' y r'
      | None -> glue relink l' r')

  let map f t = filter_map (fun x -> Some (f x)) t

  let rec compare_paths a b =
    match (a, b) with
    | Done, Done -> 0
    | Done, Visit _ -> -1
    | Visit _, Done -> 1
    | Visit (x, a_next, a), Visit (y, b_next, b) ->
      let order = Ord.compare x y in
      if order <> 0 then order else compare_paths (down_left a_next a) (down_left b_next b)

  let compare a b = compare_paths (down_left a Done) (down_left b Done)
  let equal a b = compare a b = 0

  let rec down_to y t path =
    match t with
    | Leaf -> path
    | Fork (l, x, r, _) ->
      let order = Ord.compare x y in
      if order < 0 then down_to y r path else down_to y (if order = 0 then Leaf else l) (Visit (x, r, path))

  let to_seq_from y t = walk down_left (down_to y t Done)
  let rec add_seq seq t = match seq () with Seq.Nil -> t | Seq.Cons (x, rest) -> add_seq rest (add x t)
  let of_seq seq = add_seq seq Leaf

  let of_list list =
    if List.compare_length_with list 5 <= 0 then List.fold_left (fun t x -> add x t) Leaf list
    else
      let sorted = List.sort_uniq Ord.compare list in
      build (List.length sorted) (ref sorted)
end
