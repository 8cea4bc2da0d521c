(* 'a item_of expands to a part of 'a. Unifying that part with it must not make a cycle. *)
type 'a row = 'a constraint 'a = < item : _ >
type 'a item_of = 'x constraint 'a row = < item : 'x; .. >
type ('a, 'b) convert = { run : 'a item_of -> 'b item_of }
let same : ('a, 'a) convert = { run = (fun x -> x) }
let on_ints : (< item : int >, < item : int >) convert = same
let () = print_int (on_ints.run 1); print_newline ()
