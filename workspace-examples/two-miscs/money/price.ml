(** An amount in cents, written as [12.50]. *)
let to_string cents =
  let units, cents = Misc.split cents in
  Printf.sprintf "%d.%02d" units cents
