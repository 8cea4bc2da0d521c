(* Where text goes, and how a [%a] or [%t] function is run there. *)
type ('out, 'argument, 'result) sink = {
  write : 'out -> string -> int -> int -> unit;
  flush : 'out -> unit;
  call : 'out -> ('argument -> 'result) -> unit;
}

external length : string -> int = "%string_length"

let to_channel = { write = output_substring; flush; call = (fun oc print -> print oc) }
let to_buffer = { write = Buffer.add_substring; flush = ignore; call = (fun b print -> print b) }

let to_string =
  { write = Buffer.add_substring; flush = ignore; call = (fun b show -> Buffer.add_string b (show ())) }

let rec print sink out (cursor : Conversion.cursor) i =
  let percent = Conversion.next_percent cursor.text i in
  if percent > i then sink.write out cursor.text i (percent - i);
  if percent < length cursor.text then begin
    let spec = Conversion.parse cursor.text (percent + 1) in
    (match Conversion.step cursor spec with
    | Nothing -> ()
    | Flush -> sink.flush out
    | Text s -> sink.write out s 0 (length s)
    | Call f -> sink.call out f
    | Nested text -> Conversion.nest cursor text (fun nested -> print sink out nested 0));
    print sink out cursor (Conversion.after cursor.text spec)
  end

let print_then sink k out format =
  Conversion.collect format (fun cursor ->
      print sink out cursor 0;
      k out)

let kfprintf k oc format = print_then to_channel k oc format
let kbprintf k b format = print_then to_buffer k b format
let ikfprintf k out format = Conversion.collect format (fun _ -> k out)

let ksprintf k format =
  Conversion.collect format (fun cursor ->
      let b = Buffer.create 63 in
      print to_string b cursor 0;
      k (Buffer.contents b))

let fprintf oc format = kfprintf ignore oc format
let printf format = fprintf stdout format
let eprintf format = fprintf stderr format
let bprintf b format = kbprintf ignore b format
let sprintf format = ksprintf (fun s -> s) format
let ifprintf out format = ikfprintf ignore out format
let ibprintf = ifprintf
let ikbprintf = ikfprintf
let kprintf = ksprintf
