(** What a path costs. *)
type t

(** The weight where there is no path. *)
val none : t

(** The weight of staying in place. *)
val stay : t

(** The better of two paths. *)
val either : t -> t -> t

(** One path followed by another. *)
val follow : t -> t -> t
