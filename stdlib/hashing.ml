external mix : int -> int -> int -> 'a -> int = "caml_hash" [@@noalloc]

let seeded_hash seed x = mix 10 100 seed x
let hash x = mix 10 100 0 x
