(* Domains and threads race on shared structures. Any value may be read, but always a whole one of the right type.
   An argument gives the number of rounds. *)
open Effect.Deep

type _ Effect.t += Pause : unit Effect.t
type tree = Leaf | Node of { mutable left : tree; label : string; mutable right : tree }

let label n = String.make (n mod 40) (Char.chr (65 + (n mod 40)))
let check text = if text <> label (String.length text) then (print_endline "torn"; exit 1)
let size = 2_000
let trees = Array.make size Leaf
let texts = Array.make size ""
let suspensions = Array.make size (lazy "")
let fibers : (unit, unit) continuation option array = Array.make size None
let weak = Weak.create size
let table = Hashtbl.create 1
let ephemerons = Array.make size (Ephemeron.K1.make "" "")
let buffer = Buffer.create 1
let dynamic = Dynarray.create ()
let queue = Queue.create ()
let views = Array.make 8 Bigarray.(Array1.create char c_layout 64)

let rec visit depth = function
  | Node { left; label; right } when depth > 0 -> check label; visit (depth - 1) left; visit (depth - 1) right
  | _ -> ()

let rec nest n = if n = 0 then Effect.perform Pause else let own = label n in nest (n - 1); check own; if n mod 9 = 0 then Effect.perform Pause

let park i n =
  let effc (type a) (e : a Effect.t) : ((a, unit) continuation -> unit) option =
    match e with Pause -> Some (fun k -> fibers.(i) <- Some k) | _ -> None
  in
  try_with nest (n mod 60) { effc }

let step random =
  let i = Random.State.int random size and j = Random.State.int random size in
  match Random.State.int random 21 with
  | 0 | 1 -> trees.(i) <- Node { left = trees.(j); label = label j; right = Leaf }
  | 2 -> ( match trees.(i) with Node n -> let left = n.left in n.left <- n.right; n.right <- trees.(j); trees.(j) <- left | Leaf -> ())
  | 3 -> visit 4 trees.(i); if j < 200 then trees.(i) <- Leaf
  | 4 -> texts.(i) <- label j; Weak.set weak j (Some texts.(j))
  | 5 -> Array.blit texts (i / 2) texts (j / 2) 20; Array.iter check (Array.sub texts (j / 2) 5)
  | 6 -> suspensions.(i) <- lazy (label j)
  | 7 -> check (Lazy.force suspensions.(i))
  | 8 -> park i j
  | 9 | 10 -> Option.iter (fun k -> continue k ()) fibers.(i)
  | 11 -> Option.iter check (Weak.get weak i)
  | 12 -> Hashtbl.replace table i (label j); if j = 0 then Hashtbl.reset table
  | 13 -> Option.iter check (Hashtbl.find_opt table i)
  | 14 -> Option.iter check (Ephemeron.K1.query ephemerons.(i) texts.(i)); ephemerons.(j) <- Ephemeron.K1.make texts.(j) (label i)
  | 15 -> Buffer.add_string buffer (label i); if j < 50 then Buffer.reset buffer
  | 16 -> Dynarray.add_last dynamic (label i); check (Dynarray.get_last dynamic); if j < 50 then Dynarray.reset dynamic
  | 17 -> Queue.add (label i) queue; Option.iter check (Queue.take_opt queue)
  | 18 -> if j < 100 then Gc.finalise (fun r -> check !r) (ref (label i))
  | 19 -> views.(i land 7) <- (if j < 500 then Bigarray.(Array1.create char c_layout 64) else Bigarray.Array1.sub views.(j land 7) 0 64)
  | _ -> if i < 2 && j < 100 then Gc.compact () else if i < 20 then Thread.yield ()

let work seed () =
  let random = Random.State.make [| seed |] in
  for _ = 1 to 20_000 do
    try step random with Lazy.Undefined | Effect.Continuation_already_resumed | Invalid_argument _ -> ()
  done

let () =
  for round = 1 to if Array.length Sys.argv > 1 then int_of_string Sys.argv.(1) else 2 do
    let with_thread seed () = let thread = Thread.create (work (-seed)) () in work seed (); Thread.join thread in
    let domains = List.init 2 (fun n -> Domain.spawn (with_thread ((3 * round) + n))) in
    work ((3 * round) + 2) ();
    List.iter Domain.join domains
  done;
  print_endline "whole"
