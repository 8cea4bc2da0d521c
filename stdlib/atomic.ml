(* There is one domain, and no operation here allocates between its read and its write, so neither a
   signal handler nor a finaliser can come between them. *)

type 'a t = { mutable current : 'a }

let make x = { current = x }
let make_contended = make
let get cell = cell.current
let set cell x = cell.current <- x

let exchange cell x =
  let previous = cell.current in
  cell.current <- x;
  previous

let compare_and_set cell expected x =
  let matches = cell.current == expected in
  if matches then cell.current <- x;
  matches

let fetch_and_add cell n =
  let previous = cell.current in
  cell.current <- previous + n;
  previous

let incr cell = ignore (fetch_and_add cell 1)
let decr cell = ignore (fetch_and_add cell (-1))
