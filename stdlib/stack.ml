type 'a t = { mutable items : 'a list; mutable depth : int }

exception Empty

let create () = { items = []; depth = 0 }
let copy s = { s with items = s.items }
let is_empty s = s.items == []
let length s = s.depth

let clear s =
  s.items <- [];
  s.depth <- 0

let push x s =
  s.items <- x :: s.items;
  s.depth <- s.depth + 1

let top s = match s.items with x :: _ -> x | [] -> raise Empty
let top_opt s = if is_empty s then None else Some (top s)

let pop s =
  match s.items with
  | [] -> raise Empty
  | x :: rest ->
    s.items <- rest;
    s.depth <- s.depth - 1;
    x

let pop_opt s = if is_empty s then None else Some (pop s)
let drop s = ignore (pop s)
let iter f s = List.iter f s.items
let fold f acc s = List.fold_left f acc s.items
let to_seq s = List.to_seq s.items
let add_seq s seq = Seq.iter (fun x -> push x s) seq

let of_seq seq =
  let s = create () in
  add_seq s seq;
  s
