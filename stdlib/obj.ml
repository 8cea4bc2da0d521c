type t
type raw_data = nativeint

external repr : 'a -> t = "%identity"
external obj : t -> 'a = "%identity"
external magic : 'a -> 'b = "%identity"
external is_int : t -> bool = "%obj_is_int"
external tag : t -> int = "caml_obj_tag" [@@noalloc]
external size : t -> int = "%obj_size"
external reachable_words : t -> int = "caml_obj_reachable_words"
external field : t -> int -> t = "%obj_field"
external set_field : t -> int -> t -> unit = "%obj_set_field"
external raw_field : t -> int -> raw_data = "caml_obj_raw_field"
external set_raw_field : t -> int -> raw_data -> unit = "caml_obj_set_raw_field"
external new_block : int -> int -> t = "caml_obj_block"
external dup : t -> t = "caml_obj_dup"
external add_offset : t -> Int32.t -> t = "caml_obj_add_offset"
external with_tag : int -> t -> t = "caml_obj_with_tag"
external float_at : floatarray -> int -> float = "%floatarray_safe_get"
external set_float_at : floatarray -> int -> float -> unit = "%floatarray_safe_set"

let[@inline] is_block x = not (is_int x)
let[@inline] double_field x i = float_at (obj x) i
let[@inline] set_double_field x i v = set_float_at (obj x) i v
let first_non_constant_constructor_tag = 0
let last_non_constant_constructor_tag = 243
let forcing_tag = 244
let cont_tag = 245
let lazy_tag = 246
let closure_tag = 247
let object_tag = 248
let infix_tag = 249
let forward_tag = 250
let no_scan_tag = 251
let abstract_tag = 251
let string_tag = 252
let double_tag = 253
let double_array_tag = 254
let custom_tag = 255
let int_tag = 1000
let out_of_heap_tag = 1001
let unaligned_tag = 1002

module Extension_constructor = struct
  type t = extension_constructor

  (* A constructor is a block of its name and number. A value with arguments holds it in field 0. *)
  let is_constructor x = tag x = object_tag && tag (field x 0) = string_tag

  let of_val value : t =
    let x = repr value in
    if is_constructor x then obj x
    else if tag x < no_scan_tag && size x > 0 && is_constructor (field x 0) then obj (field x 0)
    else invalid_arg "Obj.extension_constructor"

  let name (constructor : t) : string = obj (field (repr constructor) 0)
  let id (constructor : t) : int = obj (field (repr constructor) 1)
end

module Ephemeron = struct
  type obj_t = t
  type t

  external allocate : int -> t = "caml_ephe_create"
  external key : t -> int -> obj_t option = "caml_ephe_get_key"
  external key_copy : t -> int -> obj_t option = "caml_ephe_get_key_copy"
  external store_key : t -> int -> obj_t -> unit = "caml_ephe_set_key"
  external erase_key : t -> int -> unit = "caml_ephe_unset_key"
  external has_key : t -> int -> bool = "caml_ephe_check_key"
  external copy_keys : t -> int -> t -> int -> int -> unit = "caml_ephe_blit_key"
  external get_data : t -> obj_t option = "caml_ephe_get_data"
  external get_data_copy : t -> obj_t option = "caml_ephe_get_data_copy"
  external set_data : t -> obj_t -> unit = "caml_ephe_set_data"
  external unset_data : t -> unit = "caml_ephe_unset_data"
  external check_data : t -> bool = "caml_ephe_check_data"
  external blit_data : t -> t -> unit = "caml_ephe_blit_data"

  (* An unused word and the data precede the keys. *)
  let reserved = 2
  let max_ephe_length = (1 lsl 54) - 1 - reserved
  let length (e : t) = size (repr e) - reserved
  let refuse name = invalid_arg ("Obj.Ephemeron." ^ name)
  let within e pos len = pos >= 0 && len >= 0 && pos <= length e - len
  let index name e i = if within e i 1 then i else refuse name
  let create n = if n < 0 || n > max_ephe_length then refuse "create" else allocate n
  let get_key e i = key e (index "get_key" e i)
  let get_key_copy e i = key_copy e (index "get_key_copy" e i)
  let set_key e i x = store_key e (index "set_key" e i) x
  let unset_key e i = erase_key e (index "unset_key" e i)
  let check_key e i = has_key e (index "check_key" e i)

  let blit_key src src_pos dst dst_pos len =
    if not (within src src_pos len && within dst dst_pos len) then refuse "blit_key"
    else if len > 0 then copy_keys src src_pos dst dst_pos len
end
