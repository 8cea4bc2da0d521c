(* Classes and objects: what is shared, what is hidden, and when each part runs. *)

let p text value = print_string text; value

class base =
  let () = p "once " () in
  fun start ?(step = p "default " 1) () ->
    let doubled = p "let " (2 * start) in
    object (self)
      val mutable count = p "val " start
      method private bump = count <- count + step
      method next = self#bump; count + doubled
      method rewound = {<count = start>}
      initializer print_string "base "
    end

class derived name =
  object (self)
    val before = p "before " 0
    inherit base 10 ~step:5 () as super
    method! private bump = super#bump; count <- count + 100
    method! next = super#next + before
    method name = name ^ string_of_int self#next
    initializer print_string "derived "
  end

let () =
  let make = new base 1 in
  let one = make () and other = make ~step:2 () and d = new derived "d" in
  let first = one#next in
  Printf.printf "\n%d %d %d %s\n" first other#next one#rewound#next d#name

class type public = object method show : int end

class sealed : public =
  let () = p "sealed " () in
  object (self) val secret = 1 method private hidden = 2 method show = secret + self#hidden end

module Signed : sig class c : public end = struct
  class c = object (self) val secret = 3 method private hidden = 4 method show = secret + self#hidden end
end

class reuses = object (self) inherit sealed val secret = "s" method private hidden = "h" method own = secret ^ self#hidden end
class reuses_signed = object (self) inherit Signed.c val secret = "S" method hidden = "H" method own = secret ^ self#hidden end

let () =
  let a = new reuses and b = new reuses_signed in
  Printf.printf "%d %s %d %s\n" a#show a#own b#show b#own

class virtual shape = object (self) method virtual area : float val virtual side : float method twice = 2. *. self#area +. side end
class square size = object inherit shape val side = size method area = side *. side end
class even n = object method holds = n = 0 || (new odd (n - 1))#holds end
and odd n = object method holds = n <> 0 && (new even (n - 1))#holds end
class labelled ~a ~b = object method sum = (10 * a) + b end
class partly = labelled ~b:2

let counter start = object val mutable n = start method next = n <- n + 1; n method inner k = object method get = n + k + start end end
let extended size = object inherit square size method size = size end

let local (k : int) =
  let module M = struct class c = object method k = k end end in
  object inherit M.c method again = k end

module Make (X : sig val x : int end) = struct
  class c y = object method sum = X.x + y end
  let o = object method x = X.x end
end

let () =
  let a = counter 10 and b = counter 20 in
  let copy = ignore a#next; Oo.copy a in
  ignore a#next;
  let inner = a#inner 100 in
  ignore a#next;
  Printf.printf "%d %d %d\n" copy#next b#next inner#get;
  Printf.printf "%b %b %b %b\n" (a = a) (a = copy) (a < copy) (Hashtbl.hash a = Hashtbl.hash copy);
  Printf.printf "%g %b %d %g\n" (new square 3.)#twice (new even 7)#holds (new partly ~a:4)#sum (extended 2.)#area;
  let module One = Make (struct let x = 1 end) in
  let module Two = Make (struct let x = 2 end) in
  let three = local 3 and four = local 4 in
  Printf.printf "%d %d %d %d %d %d\n" (new One.c 10)#sum (new Two.c 20)#sum One.o#x Two.o#x three#k four#again;
  Printf.printf "%b\n" (Obj.tag (Obj.repr a) = Obj.object_tag)
