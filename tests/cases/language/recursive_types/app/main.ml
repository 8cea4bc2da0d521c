type sink = int -> sink
type tree = tree list

let rec total sum : sink = fun n -> print_int (sum + n); print_newline (); total (sum + n)
let rec size (tree : tree) = List.fold_left (fun n child -> n + size child) 1 tree
let fix f = (fun x -> f (fun n -> x x n)) (fun x -> f (fun n -> x x n))

let () =
  let (_ : sink) = total 0 1 2 in
  Printf.printf "%d %d\n" (size [ []; [ [] ] ]) (fix (fun self n -> if n = 0 then 1 else n * self (n - 1)) 5)
