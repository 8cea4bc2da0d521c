external register : string -> 'a -> unit = "caml_register_named_value"

let register_exception name (e : exn) = register name (Obj.Extension_constructor.of_val e)
