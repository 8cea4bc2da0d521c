(* The manifest applies reports to the same currency as Paris, so Audit reads that shop's ledger. *)
let () =
  let lamp = Paris.Counter.sell "lamp" 4000 in
  ignore (Paris.Counter.sell "chair" 8550);
  ignore (Paris.Counter.refund lamp);
  Audit.Statement.print ()

(* An application in OCaml makes a new family, with a ledger of its own. *)
module Kyoto = Shop (Money.Yen)

let () =
  ignore (Kyoto.Counter.sell "fan" 1200);
  Kyoto.Counter.close ()
