(** The whole units and the cents of an amount in cents. *)
let split cents = (cents / 100, cents mod 100)
