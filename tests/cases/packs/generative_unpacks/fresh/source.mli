module type S = sig type t val zero : t val show : t -> string end
val packed : (module S)
