(* Every form of the syntax, at least once. It need not be well typed. *)
let text =
  {sample|
(** Text. *)

let x = 1 and y = -2.5e3 and z = 'c' and w = "a\n\"" ^ {id|b|}|id} and n = 0x1Fg [@@unrolled]
let rec f (type a) ~l ~m:(Some _) ?o ?(p = 1) ?q:(r : int = 2) () : t :> u = function A -> . | _ when g -> h
let a : 'a 'b. 'a -> 'b = fun x : int -> fun (type t) -> function[@inline] _ -> x
let b : type a. a t = x and c : t :> u = x and (d, e) : t = x and ( +! ), ( let* ), \#let = ( * ), ( mod ), M.( .%{} )
;; a; (b; c); if a then (if b then c) else if d then e else (let x = 1 in x); g
;; a + b * c ** d - (e - f) :: g @ h = i && j || k := l <- m
;; - a, ~- 1, -. f x, !(!r), !r.f, !(r.f), ~+ a, ?! b, a ## b # c, (a # b) ## c, a lsl b land c or d
;; f ~x ~y:1 ?z ?w:(g h) (-1) (A) (`B c) [] [ 1; 2 ] [||] [| a |] (lazy a) (assert b) (new c), (A) x, (1).f, (A).f
;; { a; M.b = 1 }, { r with c = 2 }, (r.a <- a.(1)), (a.(0) <- s.[1]), a.{1}, a.%{1; 2}, (a :> t), (a : t :> u)
;; match a with 1 | 'a' .. 'z' | -1 -> (match b with _ -> ()) | exception E -> try a with _ -> () | effect E, k -> ()
;; while a do b done; for i = 0 to 1 do () done; for _ = 1 downto 0 do () done
;; let module M = N in let exception E of int in let open! M in let* a = b and+ c = d in M.(a) [@attribute 1]
;; (module M), (module M : S with type t = int and type N.u = t), [%e a], {%quoted|text|}, (::), M.(::) (a, b)
let (_ as a), [ b; c ], d :: e, [| f |], [||], { g; M.h = 1; _ }, `I j, #t, lazy k, (module L), (module _), M.(n) = x
let C (type a b) (x : a), (A | B), (() [@a]), [%p? _ when a], true = x
type t = int and +'a u = private 'a list and (-'a, !_) v = A | B of int * (a * b) | C : 'a. { mutable x : 'a } -> t
type nonrec t = M.t = private { a : 'a. 'a [@a]; b : int (** Doc. *) } constraint 'a = int [@@deriving b]
type t = | and u = .. and v = [] | (::) of t | () | true and ' a' w = l:(a -> b) -> ?m:int -> (a as 'a) * F(X).t
type t = < a : 'a. int; t; .. > * < > * < .. > * #c * (a, b) #c * M.(t) * [%t: < > ] * (module S) * (int [@a])
type t = [ `A | `B of int [@a] ] * [> ] * [< `A of & int & t | u > `A ] * [ | u ]
type 'a M.t += private A of int | B = M.C
exception E = F [@@a]
exception G : int -> exn
external f : (int [@untagged]) -> int = "a" "b" [@@noalloc]
module M (X : S) (_ : T) () : S = F (X) (struct end) () (val x) (val y : S) ([%m]) (N [@a])
module rec A : S with type t = u = struct end and B : S = A
module type S
module type T = functor (X : S) -> S -> (S [@a]) with module M = N and module O := P and module type S = T
module type U = module type of F (X) with type 'a t := 'a u and module type S := sig end
module type V = sig
  val a : int
  type t := int
  type t += A
  exception E
  module M : S
  module N = M
  module O := M
  module rec A : S and B : (S with type t = u)
  module type S := T
  open M
  include [%s]
  class virtual ['a] c : l:int -> let open M in ['a] d
  class type c = object ('s) inherit d val mutable virtual a : t method private m : 'a. t constraint 'a = t [@@@a] end
  [@@@a: val a : int]
  [%%e] [@@a]
end
open! struct end
include M
class virtual ['a, +'b] c x ~y = let z = 1 in let open M in (['a] d 1 ~y : e) [@a]
and d = object (self : 's)
  inherit! c as super
  val mutable a = 1
  val virtual b : int
  method! private m x = a <- {< a = 1; b >}
  method n : type a. a = self#m
  method virtual o : 'a. 'a
  constraint 'a = int
  initializer object end
  [@@@a]
  [%%e]
end
class type c = [%c]
[@@@a type t = < > ]
[%%e let a = 1 ;; b]
|sample}
