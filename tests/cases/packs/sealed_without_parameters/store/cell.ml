let cell = ref None
let set x = cell := Some x
let get () = !cell
external same : 'a -> 'a = "%identity"
external length : string -> int = "%string_length"
