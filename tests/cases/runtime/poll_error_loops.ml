let[@poll error] swap r a b = if !r == a then (r := b; true) else false
let[@poll error] bump r = for _ = 1 to 8 do incr r done
let[@poll error] wait r = while !r do () done
