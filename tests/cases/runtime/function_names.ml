(* What [__FUNCTION__] and a backtrace call each kind of place. *)
[@@@warning "-a"]

let[@inline never] here s = 
  let sl = Option.get (Printexc.backtrace_slots (Printexc.get_callstack 2)) in
  print_endline (s ^ "   " ^ Option.value (Printexc.Slot.name sl.(1)) ~default:"?")
let id x = Sys.opaque_identity x
let () = here __FUNCTION__
let x = here __FUNCTION__; 1
let a, b = (here __FUNCTION__; 1), 2
let _ = here __FUNCTION__; 1
let (_ as al) = here __FUNCTION__; 1
let f () = let y = (here __FUNCTION__; 1) in let g () = here __FUNCTION__; y in let h = id (fun () -> here __FUNCTION__; id (fun () -> here __FUNCTION__; 1) () + 1) in id g () + h ()
let _ = id f ()
let ( +! ) () = here __FUNCTION__; 1
let _ = id ( +! ) ()
let ( let* ) x f = here __FUNCTION__; 1 + f x
let lo () = let* _ = 1 in here __FUNCTION__; 1
let _ = id lo ()
let l = lazy (here __FUNCTION__; 1)
let _ = Lazy.force l
module M = struct let v = here __FUNCTION__; 1 module N = struct let f () = here __FUNCTION__; 1 let () = here __FUNCTION__ end end
let _ = id M.N.f ()
module F (X : sig end) = struct let v = here __FUNCTION__; 1 let f () = here __FUNCTION__; 1 end
module G = F (struct let w = here __FUNCTION__; 1 end)
let _ = id G.f ()
module _ = struct let v = here __FUNCTION__; 1 end
module rec R : sig val f : unit -> int end = struct let f () = here __FUNCTION__; 1 end
let _ = id R.f ()
let lm () = let module L = struct let f () = here __FUNCTION__; 1 let v = here __FUNCTION__; 1 end in id L.f () + 1
let _ = id lm ()
module type S = sig val v : int end
let pk = ignore (module struct let v = here __FUNCTION__; 1 end : S)
include struct let inc = here __FUNCTION__; 1 end
open struct let op = here __FUNCTION__; 1 end
class c = let _ = here __FUNCTION__; 1 in fun p -> let k () = here __FUNCTION__; 1 in object
  val v = here __FUNCTION__; id k ()
  method m = here __FUNCTION__; let g () = here __FUNCTION__; 1 in id g () + p
  method n () = here __FUNCTION__; id (fun () -> here __FUNCTION__; 1) () + (object method i = here __FUNCTION__; 1 end)#i
  method private q = 1
  initializer here __FUNCTION__; ignore (id 1) end
let o = new c 1
let _ = o#m + o#n ()
let ob = object val v = here __FUNCTION__; 1 method m = here __FUNCTION__; 1 initializer here __FUNCTION__; ignore (id 1) end
let _ = ob#m
let _ = (object method m = here __FUNCTION__; 1 end)#m
let mk () = object method m = here __FUNCTION__; 1 end
let _ = (id mk ())#m
let rec r1 () = here __FUNCTION__; 1 and r2 = (here __FUNCTION__; [1])
let _ = id r1 ()
let loc () = let rec z = (here __FUNCTION__; [1]) and g () = here __FUNCTION__; z in let (t : unit -> int) = fun () -> here __FUNCTION__; 1 in id t () :: id g ()
let _ = id loc ()
let opt ?(d = (here __FUNCTION__; 1)) () = here __FUNCTION__; d
let _ = (id opt) ()
let cl = let s = id 1 in fun () -> here __FUNCTION__; s
let _ = id cl ()
let ef () = match here __FUNCTION__; 1 with n -> here __FUNCTION__; n | effect _, _ -> 1
let _ = id ef ()
let[@tail_mod_cons] rec tm n = here __FUNCTION__; if n = 0 then [] else n :: tm (n-1)
let _ = id tm 1
let cu a = fun b -> here __FUNCTION__; a + b
let _ = id cu 1 2
let ( mod ) () = here __FUNCTION__; 1
let _ = id ( mod ) ()
