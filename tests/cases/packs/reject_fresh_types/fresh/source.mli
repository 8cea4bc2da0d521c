module type S = sig type t end
val packed : (module S)
