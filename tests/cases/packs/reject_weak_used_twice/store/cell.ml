let cell = ref None
let set x = cell := Some x
let get () = !cell
