let create () = Bytes.make 32 '\000'
let byte c = Char.code c / 8
let bit c = 1 lsl (Char.code c mod 8)
let add set c = Bytes.set_uint8 set (byte c) (Bytes.get_uint8 set (byte c) lor bit c)
let mem set c = Char.code set.[byte c] land bit c <> 0
let complement set = String.map (fun bits -> Char.chr (255 - Char.code bits)) set
