(* A little of each part of the language, to be typed one character at a time. *)
type _ term = Int : int -> int term | Pair : { left : 'a term; right : 'b term } -> ('a * 'b) term

let rec eval : type a. a term -> a = function
  | Int n -> n
  | Pair { left; right } -> (eval left, eval right)

module type Counter = sig
  type t
  val next : ?by:int -> t -> [> `Value of t ]
end

module rec Even : sig val test : int -> bool end = struct
  let test n = n = 0 || not (Even.test (n - 1))
end

module Make (C : Counter with type t = int) = struct
  exception Stop of string [@@warning "-38"]
  let ( let* ) = Option.bind
  let twice n = let* (`Value m) = Some (C.next ~by:2 n) in Some [| m; String.length {|é|} |]
end

class virtual ['a] cell (first : 'a) = object (self)
  val mutable content = first
  method get = content
  method set x = content <- x; self#get
end

let () =
  let (module M : Set.OrderedType) = (module String) in
  for i = 1 to 3 do
    try Printf.printf "%d\n" i with Not_found | Exit -> ()
  done
