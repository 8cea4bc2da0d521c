(** The items of a compiled interface. Here an item is its declaration as it was written, and not OCaml's graph of
    types, so a tool that takes one apart by OCaml's constructors does not compile. *)

type signature_item = Parsetree.signature_item
type signature = signature_item list
