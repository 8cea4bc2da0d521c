(* Constructs whose places or attributes are not the obvious ones. *)
fun (type a b) (type c) -> x ;; fun (type a) : t -> x ;; fun (type a) : t -> function[@a] _ -> x ;;
fun (type a b) y -> x ;; let f (type a) :> t = x and g y = function[@a] _ -> x and h : 'a. 'a = x and (i) : t = x ;;
[a; b], [a; b;], ([a]), begin [a; b] end, a :: b :: [], [a] :: [b] ;;
(a; b; c;), begin a; b; c end, (a; (b; c)), (a; begin b; c; d end), (a; %e b; c), (a; b; %e c), (a; b [@x]; c) ;;
((x)), ((x : t)), begin (x) end, begin end, begin%e[@a] x [@b] end, (assert false), begin end x, ((a, b)) ;;
(module M), (module M : S), (module%e[@a] M : (S)), M.(module%e[@a] N : S), (module M : S with type t = u [@b]) ;;
-1, - (1), - -1, - 1[@a], - (1[@a]), -. 1, -. 1., +1, +. 1e3, - x, 1g, 0x1p3z, 99999999999999999999, 1_0L ;;
'a', '\n', "a\
   b", {x|b|x}, {||}, {%e.f g|x|g}, {%e|x|} ;; {%%e|x|} [@@a] ;;
a.(i) <- v; a.[i]; a.{i}; a.{(i, j)}; a.{i, j, k, l} <- v; a.M.%(i; j) <- v; a.%[i]; (a).(b).(c) ;;
{a; M.b; c : t; d : t = e; f :> t}, {< a; b = c >}, M.(), M.[], M.[a], M.[||], M.{a}, M.{<a>}, M.(x) ;;
f ~a ~(b : t) ?c; fun ~a ~(b : t) ?(c : t = d) ?e:(f : t) ?g:h -> x ;;
function [a; b] | a :: b | M.[] | M.() | M.[a] | M.(a) | M.{a} | M.[||] | ((a | b) | (c | d)) | A [@a] | B [@b] | C -> . ;;
function {a; M.b; c : t; d : t = e} | (module M : S) | (module%e[@a] M) | -1 | + 1. | 'a'..'b' | lazy%e[@a] x -> . ;;
function A [@a] :: B [@b] :: C [@c], d [@d] as e [@e] | exception[@a] E [@b] | A B [@a] | `A b [@a] | (((a : t))) -> . ;;
let* a and* b : t = c and* f x = y and* (d, e) = f in z ;; let%e a and b = c in d ;; let%e[@a] a = b [@@b] and[@c] c = d ;;
let open%e[@a] M in let module%e[@a] M (X : S) : T = N in let exception%e[@a] E [@b] in new%e[@a] c ;; a [@b] [@@c] ;;
let x = 1 in x [@@a] ;;
object end; object (s) end; object (_ : t) val! mutable a : t = 1 val[@a] b :> t = 1 method![@a] private o : type a b. a = 1
  method m x : t = 1 method private n : 'a. t = 1 method p = 1 method virtual q : t [@@@a] [%%e] [@@a] end ;;
class c x : t = fun[@a] y z -> let[@a] a = 1 in let open![@a] M in object[@a] end [@b] and d = ((c : t) a) [@a] ;;
class type c = let open[@a] M in object[@a] end [@b] and d = [%e] ;;
exception%e[@a] E [@b] [@@c] exception[@a] E = F [@b] [@@c] type%e[@a] t += A [@a] | B = C [@@b] ;;
type 'a t = A of < m : 'a. t; (u); n : t [@a]; [@b] .. > * [ `A [@a] | (u) ] * (t as 'a) * (module%e[@a] S [@b]) [@c]
and[@a] u = { a : t; [@a] b : 'a. t [@b] } and v = (t [@a]) list [@b] [@@c] external x : 'a. t = "a" {|b|} ;;
module type S = functor[@a] (X : S) () -> (Y : S) -> () -> S -> (S with type 'a M.t = u) [@b] ;;
module type S = sig module M = N module F (X : S) : (S) [@a] val%e x : t exception E [@@a] module[@a] M := N [@@b]
  include%e[@a] S [@@b] open%e M [%%e] [@@a] module type%e T = S with module type U = (V) and module M := F(X) end ;;
module M (X : S) : (S) = (functor[@a] (X : S) () -> (val[@a] x : S :> T) [@b]) (val x) (struct end) () [@c] ;;
# 40 "other.ml"
let x = "after a directive"
# 7 "third.ml" ignored
  + __LINE__
