f x ;;
let x = 1 in x ;;
let open! M in let module N (X : S) : T = F (X) () in let exception E of int in () ;;
let rec f ~a ~b:(c, d) ~(e : int) ?f ?(g = 1) ?h:(Some i : t = None) ?j:_ (type k l) () : t :> u = 1 and ( + ) a b = a ;;
let a : 'a 'b. 'a -> 'b = f and b : type a b. a -> b = f and c :> t = x and (d, e) : t = x and _ : t = x ;;
let Some x :: _, lazy y, `A z, M.{ a; b = 1; M.c : t; _ }, [| -1; +2. |], M.[], M.(x), #t, ('a' .. 'z' as c) = v ;;
let ( .%{;..}<- ) = f and ( let* ) = f and ( and+ ) = f and ( ~! ) = f and ( #= ) = f and ( mod ) = f ;;
let* a = b and+ c and* f x = y and* (d : t) = e in () ;;
fun (type a) (module M : S with type t = a and type N.u = b) (module _) : t -> function _ -> . ;;
match x with C (type a) (x : a) | (::) (a, b) | M.(::) _ when g -> a; b; | exception E | effect E, k -> () ;;
try f ~a ~b:c ?d ?e:f ~(g : t) M.x M.( + ) M.(a; b) M.[ a ] M.[||] M.{ a } M.() M.(module N : S) with _ -> () ;;
{ (f x) with a; M.b = 1; c : t = d; }, { M.r.x with a }, {< a = 1; b >}, [ a; ], (x : t :> u), (module M) ;;
for i = a downto b do while c do x <- begin end done done; assert (lazy x); new M.c; a.b.{1, 2, 3, 4} <- ~-1 ;;
begin[@a] let[@b] x = 1 [@@c: t] in if%e a then (b [@d? A when c]) else [%e: val x : t] {%e.f g|text|g} end ;;
[@@@a.let b] [%%e let x = 1] [@@a] let%e x = 1 ;;
type +'a t = 'a M.t = private A | B of int * (a -> b) [@a] | C : 'a. { mutable x : 'b. 'b; } -> 'a t | D : t
and (-!'a, !+'b, _) u = .. constraint 'a = b and v = | and w = [] | (::) of t | () | true and x = private int ;;
type nonrec t = a:int -> ?b:(int, t) F(X).Y.t list -> (< m : 'a. 'a; t; .. > as 'o) * 'a #c * M.(t) * (module S) ;;
type t = [ `A | `B of & a & b | u ] * [ | u ] * [> ] * [< `A | u > `A `B ] * < > * _ ;;
type 'a M.t += private | A of int | B = M.C exception E : t -> exn [@a] [@@b] exception F = M.E ;;
external ( ! ) : (float [@unboxed]) -> t = "a" "b" [@@noalloc] ;;
module _ = functor (X : S) (_ : S) () -> (val x : S :> T) module rec A : S = struct end and B : S = (A : S) ;;
open F (X) include struct end module type S module type s = functor (X : S) -> S -> (Y : S) -> () -> (M.s) ;;
module type S = sig
  val x : 'a. 'a external y : t = "y" type t := int and u := t type t += A exception E
  module M : module type of N module F (X : S) : S module A = M.N module B := F(X) module rec C : S and D : S
  module type T := S open! F(X) [@@@a]
  include S with type 'a M.t = private u constraint 'a = b and type t := u and module M = N and module type T := S
  class virtual ['a] c : a:int -> [ `A ] -> t -> ['a] d class type t = let open M in object end
end ;;
class virtual ['a, +'b] c x ~y : t = let z = 1 in fun w -> object (self : 's)
  inherit! ['a] M.d x ~y as super
  val mutable a : t = 1 val virtual mutable b : t val! c = 2
  method private m x : t = x method virtual private n : 'a. 'a method! o : type a. a -> a list = f method p : t = x
  constraint 'a = t initializer a; b [@@a]
end and e = let open M in (c : t) 1 ;;
class type t = object ('s) inherit u val mutable virtual x : t method private m : t constraint 'a = t end ;;
f object end # m
