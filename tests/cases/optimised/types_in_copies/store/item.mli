type t

val add : t -> t -> t
