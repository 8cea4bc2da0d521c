module A : sig val x : P.t list end
module B : sig end
