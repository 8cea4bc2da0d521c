module rec A : sig module F : functor (X : sig end) -> sig type t = A.F(X).t end end =
 struct module F (X : sig end) = struct type t = A.F(X).t end end
module E = struct end
let () = print_endline ((1 : A.F(E).t) : string)
