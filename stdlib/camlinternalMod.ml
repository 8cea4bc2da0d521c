(* A function or a lazy value may be read from a placeholder before it is patched, and used after. So each stand-in
   looks again at the field that it came from. *)

(* Not a float, so an array of these is any block of values. *)
type value = Value of value [@@boxed] [@@warning "-37"]
type shape = Function | Lazy | Class | Module of shape list

external cast : 'a -> 'b = "%identity"
external block : int -> int -> value array = "caml_obj_block"
external get : value array -> int -> value = "%array_unsafe_get"
external set : value array -> int -> value -> unit = "%array_unsafe_set"
external size : value array -> int = "%array_length"
external force : 'a lazy_t -> 'a = "%lazy_force"

let rec count total = function [] -> total | _ :: rest -> count (total + 1) rest

let rec each index shapes visit =
  match shapes with
  | [] -> ()
  | shape :: rest ->
      visit index shape;
      each (index + 1) rest visit

let[@inline never] rec placeholder place shape : value =
  let undefined _ = raise (Undefined_recursive_module place) in
  match shape with
  | Function | Lazy -> cast undefined
  | Class -> cast [| undefined; undefined |]
  | Module shapes ->
      let fields = block 0 (count 0 shapes) in
      let patched index stand_in =
        let now = get fields index in
        if now == cast stand_in then raise (Undefined_recursive_module place) else cast now
      in
      each 0 shapes (fun index shape ->
          set fields index
            (match shape with
            | Function ->
                let rec stand_in (argument : value) : value =
                  let actual : value -> value = patched index (cast stand_in : value) in
                  actual argument
                in
                cast stand_in
            | Lazy ->
                let rec stand_in : value lazy_t = lazy (force (patched index (cast stand_in : value))) in
                cast stand_in
            | Class | Module _ -> placeholder place shape));
      cast fields

let[@inline never] rec patch shape (placeholder : value) (actual : value) =
  let fields : value array = cast placeholder and actual : value array = cast actual in
  match shape with
  | Function | Lazy -> ()
  | Class ->
      for index = 0 to size fields - 1 do
        set fields index (get actual index)
      done
  | Module shapes ->
      each 0 shapes (fun index shape ->
          match shape with
          | Function | Lazy -> set fields index (get actual index)
          | Class | Module _ -> patch shape (get fields index) (get actual index))
