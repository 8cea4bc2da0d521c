(* It holds what another member has cast. *)

let[@inline never] keep (x : Item.t) = Gc.minor (); x
let[@inline never] is_vacant (x : Item.t) = Gc.compact (); keep x == Marks.vacant
