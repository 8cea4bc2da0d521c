(* let rec on values that are not plain functions, and recursive modules. *)

type node = { label : string; mutable next : node }
type inline = Leaf | Node of { size : int; child : inline }
type wrapped = Wrapped of (int -> wrapped) [@@unboxed]
type stream = Cons of int * stream Lazy.t
type floats = { low : float; high : float }
exception Again of exn list

let rec ones = 1 :: twos and twos = 2 :: ones
let rec first = { label = "first"; next = second } and second = { label = "second"; next = first }
let rec tree = Node { size = 3; child = tree }
let rec wrapped = Wrapped (fun _ -> wrapped)
let rec cycle = `More (4, cycle)
let rec again = Again [ again ]
let rec cell = ref (fun n -> if n = 0 then 0 else 2 + !cell (n - 1))
let rec table = [| (fun () -> Array.length table); (fun () -> table.(0) () + 1) |]
let rec bounds = { low = 1.5; high = 2.5 } and width () = bounds.high -. bounds.low
let rec stream = Cons (5, lazy stream) and later = lazy (Cons (6, later))

let rec memoised =
  let known = Hashtbl.create 8 in
  fun n ->
    match Hashtbl.find_opt known n with
    | Some found -> found
    | None ->
        let found = if n < 2 then n else memoised (n - 1) + memoised (n - 2) in
        Hashtbl.add known n found;
        found

let rec named = let inner = (7, fun () -> fst named) in inner

module type COUNT = sig val count : int -> int end

let rec packed =
  (module struct
    let count n = if n = 0 then 0 else let module Self = (val packed : COUNT) in 1 + Self.count (n - 1)
  end : COUNT)

let () =
  Gc.full_major ();
  Printf.printf "%d %s\n" (List.nth ones 5) first.next.next.next.label;
  (match tree with Node { child = Node { size; _ }; _ } -> print_int size | _ -> ());
  (match cycle with `More (_, `More (n, _)) -> print_int n);
  (match stream with Cons (_, lazy (Cons (n, _))) -> print_int n);
  (match later with lazy (Cons (_, lazy (Cons (n, _)))) -> print_int n);
  (match again with Again [ inner ] -> Printf.printf " %b" (inner == again) | _ -> ());
  (match wrapped with Wrapped f -> ( match f 0 with Wrapped g -> ignore (g 1)));
  let module Packed = (val packed) in
  Printf.printf " %d %d %g %d %d %d\n" (!cell 4) (table.(1) ()) (width ()) (memoised 80) (snd named ()) (Packed.count 9)

module rec Safe : sig
  val twice : int -> int
  val answer : int Lazy.t
  module Inner : sig val base : unit -> int end
  class counter : object method get : int end
end = struct
  let () = print_endline "Safe"
  let twice n = 2 * n * Unsafe.one
  let answer = lazy (twice 21)
  module Inner = struct let base () = 10 end
  class counter = object method get = Unsafe.one end
end

and Unsafe : sig
  val one : int
  val early : (int -> int) * int Lazy.t * (unit -> int) * (unit -> int)
end = struct
  let () = print_endline "Unsafe"
  let one = Last.one
  let early = (Safe.twice, Safe.answer, Safe.Inner.base, fun () -> (new Safe.counter)#get)
end

and Last : sig val one : int end = struct
  let () = print_endline "Last"
  let one = 1
end

let () =
  let twice, answer, base, get = Unsafe.early in
  Printf.printf "%d %d %d %d\n" (twice 4) (Lazy.force answer) (base ()) (get ())

let () =
  let x = 1.5 and s = "text" in
  List.iter (Printf.printf "%b ") Lazy.[ is_val (lazy 1); is_val (lazy x); is_val (lazy s); is_val (lazy (x +. 1.)) ];
  print_float (Lazy.force [| lazy x; lazy 2. |].(0));
  print_newline ()
