type t

(** A total order. *)
val compare : t -> t -> int
