(** What compiled code calls to initialise recursive modules. *)

(** A module's block, or one of its fields. *)
type value

(** What a safe module is made of. *)
type shape = Function | Lazy | Class | Module of shape list

(** A stand-in, whose use raises [Undefined_recursive_module] with this place until it is patched. *)
val placeholder : string * int * int -> shape -> value

(** [patch shape placeholder actual] makes the stand-in, and all that was read from it, behave as [actual]. *)
val patch : shape -> value -> value -> unit
