(* While its keys live, a weak table behaves as an ordinary one, whatever collides and however it grows. *)
module Key = struct type t = int ref let equal = ( == ) let hash key = -(!key mod 97) end
module Weak_table = Ephemeron.K1.Make (Key)
module Pairs = Ephemeron.K2.Make (Key) (Key)
module Rows = Ephemeron.Kn.Make (Key)
module Model = Hashtbl.Make (Key)
let keys = Array.init 500 ref
let weak = Weak_table.create 0 and pairs = Pairs.create 0 and rows = Rows.create 0 and model = Model.create 0
let agrees key =
  let all = Model.find_all model key in
  Weak_table.find_all weak key = all && Pairs.find_all pairs (key, keys.(0)) = all && Rows.find_all rows [| key; key |] = all
  && Weak_table.find_opt weak key = Model.find_opt model key && Weak_table.length weak = Model.length model
let () =
  let random = Random.State.make [| 1 |] and faults = ref 0 in
  for step = 1 to 20_000 do
    let key = keys.(Random.State.int random 500) in
    let pair = (key, keys.(0)) and row = [| key; key |] in
    (match Random.State.int random 5 with
     | 0 -> Weak_table.remove weak key; Pairs.remove pairs pair; Rows.remove rows row; Model.remove model key
     | 1 -> Weak_table.replace weak key step; Pairs.replace pairs pair step; Rows.replace rows row step; Model.replace model key step
     | _ -> Weak_table.add weak key step; Pairs.add pairs pair step; Rows.add rows row step; Model.add model key step);
    if not (agrees key) then incr faults
  done;
  Printf.printf "%d %b\n" !faults (Array.for_all agrees keys)
(* Dead keys go as a table grows, and all of them when it is cleaned. *)
let () =
  Weak_table.reset weak;
  for i = 1 to 20_000 do
    Weak_table.add weak (ref i) i;
    if i mod 500 = 0 then Gc.full_major ()
  done;
  let before = Weak_table.length weak in
  Weak_table.add weak keys.(7) 7;
  Gc.full_major ();
  let alive = (Weak_table.stats_alive weak).num_bindings in
  Weak_table.clean weak;
  Printf.printf "%b %d %d %d\n" (before < 5_000) alive (Weak_table.length weak) (Weak_table.find weak keys.(7))
