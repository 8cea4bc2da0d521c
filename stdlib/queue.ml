type 'a chain = End | Link of { item : 'a; mutable next : 'a chain }
type 'a t = { mutable count : int; mutable front : 'a chain; mutable back : 'a chain }

exception Empty

let create () = { count = 0; front = End; back = End }
let is_empty q = q.count = 0
let length q = q.count

let clear q =
  q.count <- 0;
  q.front <- End;
  q.back <- End

let[@inline] extend q count front back =
  (match q.back with End -> q.front <- front | Link last -> last.next <- front);
  q.back <- back;
  q.count <- q.count + count

let add item q =
  let link = Link { item; next = End } in
  extend q 1 link link

let transfer source target =
  if not (is_empty source) then begin
    extend target source.count source.front source.back;
    clear source
  end

let peek q = match q.front with Link { item; _ } -> item | End -> raise Empty

let[@inline] advance q next =
  q.front <- next;
  q.count <- q.count - 1;
  if next == End then q.back <- End

let take q = match q.front with Link { item; next } -> advance q next; item | End -> raise Empty
let peek_opt q = match q.front with Link { item; _ } -> Some item | End -> None
let take_opt q = match q.front with Link { item; next } -> advance q next; Some item | End -> None
let drop q = ignore (take q)
let push = add
let pop = take
let top = peek
let rec fold_chain f acc = function End -> acc | Link { item; next } -> fold_chain f (f acc item) next
let fold f acc q = fold_chain f acc q.front
let iter f q = fold (fun () item -> f item) () q
let rec items chain () = match chain with End -> Seq.Nil | Link { item; next } -> Seq.Cons (item, items next)
let to_seq q = items q.front

let rec add_seq q seq =
  match seq () with
  | Seq.Nil -> ()
  | Seq.Cons (item, rest) ->
    add item q;
    add_seq q rest

let of_seq seq =
  let q = create () in
  add_seq q seq;
  q

let copy q = of_seq (to_seq q)
