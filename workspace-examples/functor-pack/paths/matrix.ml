(** The weight from each node to each other. *)
type t = Weight.t array array

(** The graph of [size] nodes with these edges. *)
let of_edges size edges : t =
  let matrix = Array.init_matrix size size (fun a b -> if a = b then Weight.stay else Weight.none) in
  List.iter (fun (a, b, weight) -> matrix.(a).(b) <- Weight.either matrix.(a).(b) weight) edges;
  matrix
