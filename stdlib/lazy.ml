type 'a t = 'a CamlinternalLazy.t

exception Undefined = CamlinternalLazy.Undefined

external force : 'a t -> 'a = "%lazy_force"

let force_val = CamlinternalLazy.force_val
let from_fun f = lazy (f ())
let map f x = lazy (f (force x))

let from_val x =
  let suspension = lazy x in
  ignore (force suspension);
  suspension

let is_val (x : 'a t) = Obj.tag (Obj.repr x) <> Obj.lazy_tag
let map_val f x = if is_val x then from_val (f (force x)) else map f x
