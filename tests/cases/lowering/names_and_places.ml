(* The names of exceptions, and the places that a program can see. *)

module type S = sig exception E end

module Curried (X : sig end) (_ : sig end) = struct
  exception E
  module Inner = struct exception E end
  let local () = let exception L in L
end

module Generative () = struct exception E end

module Outer = struct
  include struct exception Included end
  module Argument = (functor (X : S) -> X) (struct exception E end)
  module rec Recursive : S = struct exception E end
  let packed = (module struct exception E end : S)
  let local = let module L = struct exception E end in L.E
  let value = __FUNCTION__
  let ( +++ ) () = __FUNCTION__
  let nested () = [ __FUNCTION__; (fun () -> __FUNCTION__) (); (let inner () = __FUNCTION__ in inner ()) ]
  class thing = object method name = __FUNCTION__ end
end

module C = Curried (struct end) (struct end)
module G = Generative ()
module P = (val Outer.packed)

let () =
  List.iter
    (fun e -> print_endline (Printexc.to_string e))
    Outer.[ C.E; C.Inner.E; C.local (); G.E; Included; Argument.E; Recursive.E; P.E; local; Lazy.Undefined; Exit ];
  List.iter print_endline Outer.(value :: ( +++ ) () :: (new thing)#name :: nested ());
  List.iter print_endline [ __MODULE__; __FILE__; __LOC__; fst (__LOC_OF__ (1 +
    2)) ];
  let (_, line, first, last), _ = __POS_OF__ 1 in
  Printf.printf "%d %d %d %d\n" line first last __LINE__

let failure work = try ignore (work ()) with e -> print_endline (Printexc.to_string e)

let () =
  failure (fun () -> let Some x = None in x);
  failure (fun () -> let y = 1 and Some x = None in x + y);
  failure (fun () -> let 1 = 2 in ());
  failure (fun () -> (fun _ (Some x) _ -> x) 1 None 2);
  failure (fun () -> (fun _ (Some x) _ -> x) 1 None);
  failure (fun () -> (fun _ -> function Some x -> x) 1 None);
  failure (fun () -> (function Some x -> x) None);
  failure (fun () -> ( match None with Some x -> x));
  failure (fun () -> let f ?o:(Some x = None) () = x in f ());
  failure (fun () -> let module M = struct let Some _ = None end in ());
  failure (fun () -> ( assert false));
  failure (fun () -> assert (1 > 2));
  failure (fun () ->
      let module M = struct
        module rec A : sig val f : int -> int end = struct let f = A.f let _ = A.f 1 end
      end in
      ())

open struct exception Opened end

let () = print_endline (Printexc.to_string Opened)
