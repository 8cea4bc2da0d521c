open CamlinternalFormatBasics

let to_channel =
  Printing.plain
    ~text:(fun oc s -> output_string oc s; oc)
    ~char:(fun oc c -> output_char oc c; oc)
    ~call:(fun oc print -> print oc; oc)
    ~flush:(fun oc -> flush oc; oc)

let into_buffer call =
  Printing.plain
    ~text:(fun b s -> Buffer.add_string b s; b)
    ~char:(fun b c -> Buffer.add_char b c; b)
    ~call ~flush:(fun b -> b)

let to_buffer = into_buffer (fun b print -> print b; b)
let to_string = into_buffer (fun b show -> Buffer.add_string b (show ()); b)

let print_then sink k out (Format (fmt, _)) =
  Arguments.collect fmt (fun given -> k (fst (Printing.run sink out fmt given)))

let kfprintf k oc format = print_then to_channel k oc format
let kbprintf k b format = print_then to_buffer k b format
let ikfprintf k out (Format (fmt, _)) = Arguments.discard fmt k out

let ksprintf k (Format (fmt, _)) =
  Arguments.collect fmt (fun given ->
      k (Buffer.contents (fst (Printing.run to_string (Buffer.create 63) fmt given))))

let fprintf oc format = kfprintf ignore oc format
let printf format = fprintf stdout format
let eprintf format = fprintf stderr format
let bprintf b format = kbprintf ignore b format
let sprintf format = ksprintf (fun s -> s) format
let ifprintf out format = ikfprintf ignore out format
let ibprintf = ifprintf
let ikbprintf = ikfprintf
let kprintf = ksprintf
