(* Endless lazy streams: a sieve of primes, and the numbers whose only factors are 2, 3 and 5. *)

type 'a stream = Cons of 'a * 'a stream Lazy.t

let rec from n = Cons (n, lazy (from (n + 1)))
let rec map f (Cons (x, rest)) = Cons (f x, lazy (map f (Lazy.force rest)))
let rec nth (Cons (x, rest)) n = if n = 0 then x else nth (Lazy.force rest) (n - 1)

let rec filter keeps (Cons (x, rest)) =
  if keeps x then Cons (x, lazy (filter keeps (Lazy.force rest))) else filter keeps (Lazy.force rest)

let rec sieve (Cons (prime, rest)) = Cons (prime, lazy (sieve (filter (fun n -> n mod prime <> 0) (Lazy.force rest))))

let rec merge (Cons (x, xs) as left : float stream) (Cons (y, ys) as right) =
  if x < y then Cons (x, lazy (merge (Lazy.force xs) right))
  else if y < x then Cons (y, lazy (merge left (Lazy.force ys)))
  else Cons (x, lazy (merge (Lazy.force xs) (Lazy.force ys)))

let smooth () =
  let rec all = lazy (Cons (1., lazy (merge (times 2.) (merge (times 3.) (times 5.)))))
  and times factor = map (( *. ) factor) (Lazy.force all) in
  Lazy.force all

let () = Printf.printf "%d %g\n" (nth (sieve (from 2)) 2500) (nth (smooth ()) 1_000_000)
