(* Searches that give up on a branch by raising: queens, and sums of subsets. *)

exception Conflict
exception Found of int list

let check column placed =
  List.iteri (fun distance other -> if other = column || abs (other - column) = distance + 1 then raise Conflict) placed

let rec queens size row placed =
  if row = size then 1
  else begin
    let solutions = ref 0 in
    for column = 0 to size - 1 do
      match check column placed with
      | () -> solutions := !solutions + queens size (row + 1) (column :: placed)
      | exception Conflict -> ()
    done;
    !solutions
  end

let rec subset target chosen = function
  | _ when target = 0 -> raise (Found chosen)
  | [] -> raise Not_found
  | _ when target < 0 -> raise Not_found
  | n :: rest -> ( try subset (target - n) (n :: chosen) rest with Not_found -> subset target chosen rest)

let () =
  Printf.printf "%d\n" (queens 12 0 []);
  let numbers = List.init 23 (fun k -> 2 * ((k * k * 37 mod 1009) + 1)) in
  List.iter
    (fun target ->
      try subset target [] numbers with
      | Found chosen -> Printf.printf "%d from %d numbers\n" target (List.length chosen)
      | Not_found -> Printf.printf "%d is out of reach\n" target)
    [ 9001; 12_344; 15_001 ]
