(** Registers the functions that the runtime calls for the C primitives of OCaml's library. *)
