let[@poll error] swap r a b = if !r == a then (r := b; true) else false
let[@poll error] wait r = while !r do () done
