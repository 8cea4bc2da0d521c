(** What was bought, with prices in cents. *)
let basket = [ ("bread", 320); ("cheese", 1250); ("pears", 405) ]
